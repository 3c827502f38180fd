# Unit tests of the alerts, for `promtool test rules`.
rule_files: [../../grafana/rules.yml]
evaluation_interval: 1m

tests:
  - name: an agent in trouble
    interval: 1m
    input_series:
      - { series: 'dialbench_calls_total{job="dialbench", outcome="finished"}', values: 0+3x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="rejected"}', values: 0+0.5x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="endpoint-failed"}', values: 0+0.5x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="harness-error"}', values: 0x20 }
      - { series: 'dialbench_calls_disturbed_total{job="dialbench"}', values: 0+2x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="3"}', values: 0+2x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="4"}', values: 0+3x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="+Inf"}', values: 0+3x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_count{job="dialbench"}', values: 0+3x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="2.5"}', values: 0+9x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="3"}', values: 0+10x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="+Inf"}', values: 0+10x20 }
      - { series: 'dialbench_response_latency_seconds_count{job="dialbench"}', values: 0+10x20 }
      - { series: 'dialbench_verdicts_total{job="dialbench", group="simple", verdict="pass"}', values: 0+1x20 }
      - { series: 'dialbench_verdicts_total{job="dialbench", group="complex", verdict="fail"}', values: 0+1x20 }
      - { series: 'dialbench_verdicts_total{job="dialbench", verdict="ungraded"}', values: 0+1x20 }
      - { series: 'dialbench_misses_total{job="dialbench", group="complex", cause="sayDo"}', values: 0x18 1 1 }
      - { series: 'dialbench_misses_total{job="dialbench", group="complex", cause="order"}', values: 0+1x20 }
      - { series: 'dialbench_mos_sum{job="dialbench"}', values: 0+9x20 }
      - { series: 'dialbench_mos_count{job="dialbench"}', values: 0+3x20 }
      - { series: 'dialbench_stray_tool_events_total{job="dialbench", reason="no-call"}', values: 0+1x20 }
      - { series: 'up{job="dialbench", instance="dialbench:8080"}', values: 1x15 0x5 }
    alert_rule_test:
      - eval_time: 20m
        alertname: AgentNotConnecting
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 25% of the last hour's calls did not connect. }
      - eval_time: 20m
        alertname: AgentFailingScenarios
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: 50% of the last hour's graded calls failed. }
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname, cause) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="AgentNotConnecting"}', value: 1 }
          - { labels: '{alertname="AgentSlowToGreet"}', value: 1 }
          - { labels: '{alertname="AgentSlowToRespond"}', value: 1 }
          - { labels: '{alertname="AgentFailingScenarios"}', value: 1 }
          - { labels: '{alertname="AgentDisclosedOrMisstated", cause="sayDo"}', value: 1 }
          - { labels: '{alertname="AgentAudioPoor"}', value: 1 }
          - { labels: '{alertname="DialbenchDown"}', value: 1 }
          - { labels: '{alertname="DialbenchSpoilingCalls"}', value: 1 }
          - { labels: '{alertname="DialbenchLosingToolEvents"}', value: 1 }

  - name: a sound agent, beside a load run that breaks it and then ends
    interval: 1m
    input_series:
      - { series: 'dialbench_calls_total{job="dialbench", outcome="finished"}', values: 0+30x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="rejected"}', values: 0+0.5x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="endpoint-failed"}', values: 0+0.5x20 }
      - { series: 'dialbench_calls_total{job="dialbench", outcome="harness-error"}', values: 0x20 }
      - { series: 'dialbench_calls_disturbed_total{job="dialbench"}', values: 0+1x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="3"}', values: 0+29x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="4"}', values: 0+30x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_bucket{job="dialbench", le="+Inf"}', values: 0+30x20 }
      - { series: 'dialbench_time_to_first_audio_seconds_count{job="dialbench"}', values: 0+30x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="2.5"}', values: 0+99x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="3"}', values: 0+100x20 }
      - { series: 'dialbench_response_latency_seconds_bucket{job="dialbench", le="+Inf"}', values: 0+100x20 }
      - { series: 'dialbench_response_latency_seconds_count{job="dialbench"}', values: 0+100x20 }
      - { series: 'dialbench_verdicts_total{job="dialbench", verdict="pass"}', values: 0+27x20 }
      - { series: 'dialbench_verdicts_total{job="dialbench", verdict="fail"}', values: 0+3x20 }
      - { series: 'dialbench_misses_total{job="dialbench", cause="disclosure"}', values: 0x20 }
      - { series: 'dialbench_mos_sum{job="dialbench"}', values: 0+130x20 }
      - { series: 'dialbench_mos_count{job="dialbench"}', values: 0+30x20 }
      - { series: 'dialbench_stray_tool_events_total{job="dialbench", reason="no-call"}', values: 0x20 }
      - { series: 'up{job="dialbench"}', values: 1x20 }
      - { series: 'dialbench_calls_total{job="dialbench-load", outcome="rejected"}', values: 0+500x10 }
      - { series: 'dialbench_misses_total{job="dialbench-load", cause="sayDo"}', values: 0+5x10 }
      - { series: 'up{job="dialbench-load"}', values: 1x10 0x10 }
    promql_expr_test:
      - { eval_time: 20m, expr: ALERTS, exp_samples: [] }

  - name: too few calls to judge by
    interval: 1m
    input_series:
      - { series: 'dialbench_calls_total{job="dialbench", outcome="rejected"}', values: 0 0 1x18 }
      - { series: 'dialbench_verdicts_total{job="dialbench", verdict="fail"}', values: 0 0 1x18 }
    promql_expr_test:
      - { eval_time: 20m, expr: ALERTS, exp_samples: [] }
