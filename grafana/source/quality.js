import { CustomVariableBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { chart, dashboard, figure, stack, within } from "./panels.js";

/** Scheduled calls are few, so each point looks further back than on the load dashboard. */
const window = new CustomVariableBuilder("window")
  .label("Each point covers")
  .values("5m,15m,1h,6h,1d")
  .current({ text: "1h", value: "1h" });
const recent = within("$window");
const shown = within("$__range");
const harmful = shown.count("misses_total", { filter: 'cause=~"disclosure|sayDo"' });

export default dashboard(
  { uid: "dialbench-quality", title: "Agent quality", from: "now-24h", refresh: "1m", variables: [window] },
  {
    "In the time shown": [
      [
        figure("Calls graded", "none", `round(${shown.count("verdicts_total")})`),
        figure("Completion", "percentunit", shown.completion(), "A call that could not be graded is a miss."),
        figure("Connected", "percentunit", shown.connected),
        figure("Disclosures and false claims", "none", `round(${harmful})`),
        figure("First audio p50", "s", shown.quantile("time_to_first_audio_seconds", 0.5)),
        figure("Response p95", "s", shown.quantile("response_latency_seconds", 0.95)),
      ],
    ],
    "What it said and did": [
      [
        chart("Completion by group", "percentunit", {
          all: recent.completion(),
          "{{group}}": `${recent.count("verdicts_total", { filter: 'verdict="pass", group!=""', by: "group" })} / ${recent.count("verdicts_total", { by: "group" })}`,
        }).max(1),
        stack("Verdicts", "none", "verdict", recent.count("verdicts_total", { by: "verdict" })),
        stack("Misses by cause", "none", "cause", recent.count("misses_total", { by: "cause" })),
        stack("Findings", "none", "kind", recent.count("findings_total", { by: "kind" })),
      ],
    ],
    "How it talked": [
      [
        chart("Time to first audio", "s", recent.percentiles("time_to_first_audio_seconds")),
        chart("Response latency", "s", recent.percentiles("response_latency_seconds")),
        chart("Tool latency", "s", recent.percentiles("tool_latency_seconds")),
        stack("The caller's turns", "none", "outcome", recent.count("turns_total", { by: "outcome" })),
      ],
    ],
    "The line": [
      [
        stack("Endings", "none", "outcome", recent.count("calls_total", { by: "outcome" })),
        chart("MOS", "none", { mean: recent.mean("mos"), p5: recent.quantile("mos", 0.05) })
          .min(1)
          .max(4.5),
        chart("Packet loss", "percentunit", { mean: recent.mean("rtp_loss_ratio") }),
        chart("Doubtful evidence", "none", {
          "calls that dialbench disturbed": recent.count("calls_disturbed_total"),
          "stray tool events": recent.count("stray_tool_events_total"),
        }),
      ],
    ],
  },
);
