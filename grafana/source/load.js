import { chart, dashboard, figure, series, stack, within } from "./panels.js";

const now = within("$__rate_interval");
const shown = within("$__range");
const active = `sum(${series("calls_active")})`;
const AT_THE_END = "A call is counted when it ends.";

export default dashboard(
  { uid: "dialbench-load", title: "Load run", from: "now-15m", refresh: "5s" },
  {
    "In the time shown": [
      [
        figure("Most calls at once", "none", `max(max_over_time(${series("calls_active")}[$__range]))`),
        figure("Calls", "none", `round(${shown.count("calls_total")})`),
        figure("Connected", "percentunit", shown.connected),
        figure("Completion", "percentunit", shown.completion(), "Of the calls that were graded."),
        figure("First audio p95", "s", shown.quantile("time_to_first_audio_seconds", 0.95)),
        figure("Response p95", "s", shown.quantile("response_latency_seconds", 0.95)),
      ],
    ],
    "The load": [
      [
        chart("Calls at once", "none", { active, "aimed at": `sum(${series("load_target_calls")})` }),
        chart("Calls a second", "cps", {
          ended: now.rate("calls_total"),
          "aimed at": `sum(${series("load_target_calls_per_second")})`,
        }),
        stack("Endings", "cps", "outcome", now.rate("calls_total", { by: "outcome" })),
        stack("SIP responses", "cps", "code", now.rate("sip_responses_total", { by: "code" })),
      ],
    ],
    "The agent": [
      [
        chart("Time to first audio", "s", now.percentiles("time_to_first_audio_seconds"), AT_THE_END),
        chart("Response latency", "s", now.percentiles("response_latency_seconds"), AT_THE_END),
        chart("Success", "percentunit", {
          connected: now.connected,
          "turns answered": now.share("turns_total", 'outcome="answered"'),
          completion: now.completion(),
        }).max(1),
      ],
      [
        chart("Ring and answer, p95", "s", {
          ring: now.quantile("ring_seconds", 0.95),
          answer: now.quantile("answer_seconds", 0.95),
        }),
        chart("Tool latency", "s", now.percentiles("tool_latency_seconds")),
        chart("Packet loss", "percentunit", { mean: now.mean("rtp_loss_ratio") }),
        chart("Jitter", "s", now.percentiles("rtp_jitter_seconds")),
      ],
    ],
    "dialbench itself": [
      [
        chart(
          "Calls disturbed",
          "percentunit",
          { disturbed: `${now.rate("calls_disturbed_total")} / ${now.rate("calls_total")}` },
          "Above zero, dialbench is the bottleneck. These calls are in none of the agent's timings.",
        ),
        chart("Its own delays, p99", "s", {
          packets: now.quantile("pacing_error_seconds", 0.99),
          "caller's turns": now.quantile("caller_thinking_seconds", 0.99),
        }),
        chart("CPU, in cores", "none", {
          "all threads": now.rate("process_cpu_seconds_total"),
          "main thread": now.rate("main_thread_busy_seconds_total"),
        }),
        chart("Memory", "bytes", { "{{instance}}": series("process_resident_memory_bytes") }),
      ],
    ],
  },
);
