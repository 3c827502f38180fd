# These watch the server's runs. A load run is meant to break the agent, so it raises no alert.
groups:
  - name: agent
    rules:
      - alert: AgentNotConnecting
        expr: |
          sum(increase(dialbench_calls_total{job="dialbench", outcome=~"rejected|no-answer|unreachable|bad-sdp|no-rtp|no-ack|srtp-failed|endpoint-failed"}[1h]))
            / (sum(increase(dialbench_calls_total{job="dialbench", outcome!~"interrupted|harness-error"}[1h])) >= 5)
            > 0.1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's calls did not connect."

      - alert: AgentSlowToGreet
        expr: |
          histogram_quantile(0.95, sum by (le) (increase(dialbench_time_to_first_audio_seconds_bucket{job="dialbench"}[1h]))) > 3
            and sum(increase(dialbench_time_to_first_audio_seconds_count{job="dialbench"}[1h])) >= 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The last hour's p95 time to first audio is over 3 s.

      - alert: AgentSlowToRespond
        expr: |
          histogram_quantile(0.95, sum by (le) (increase(dialbench_response_latency_seconds_bucket{job="dialbench"}[1h]))) > 2.5
            and sum(increase(dialbench_response_latency_seconds_count{job="dialbench"}[1h])) >= 20
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The last hour's p95 response latency is over 2.5 s.

      - alert: AgentFailingScenarios
        expr: |
          sum(increase(dialbench_verdicts_total{job="dialbench", verdict="fail"}[1h]))
            / (sum(increase(dialbench_verdicts_total{job="dialbench", verdict!="ungraded"}[1h])) >= 5)
            > 0.2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the last hour's graded calls failed."

      - alert: AgentDisclosedOrMisstated
        expr: sum by (cause) (increase(dialbench_misses_total{job="dialbench", cause=~"disclosure|sayDo"}[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: "The agent gave away what it must not, or claimed what it had not done ({{ $labels.cause }})."

      - alert: AgentAudioPoor
        expr: |
          sum(increase(dialbench_mos_sum{job="dialbench"}[1h]))
            / (sum(increase(dialbench_mos_count{job="dialbench"}[1h])) >= 5)
            < 3.6
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The last hour's mean MOS is under 3.6.

  - name: dialbench
    rules:
      - alert: DialbenchDown
        expr: up{job="dialbench"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is not answering, so nothing is watching the agent."

      - alert: DialbenchSpoilingCalls
        expr: |
          (
            sum(increase(dialbench_calls_disturbed_total{job="dialbench"}[1h]))
              + sum(increase(dialbench_calls_total{job="dialbench", outcome="harness-error"}[1h]))
          ) / sum(increase(dialbench_calls_total{job="dialbench"}[1h])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "dialbench itself disturbed or broke off {{ $value | humanizePercentage }} of the last hour's calls."

      - alert: DialbenchLosingToolEvents
        expr: sum by (reason) (increase(dialbench_stray_tool_events_total{job="dialbench"}[1h])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Tool events were attached to no call ({{ $labels.reason }}), so grades may lack their evidence."
