import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { type CallRecord, endReason, type Grade } from "../call/record.js";

/** Finest from 0.5 to 2 s, where voice agents differ. */
const SPEECH_BUCKETS_S = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7.5, 10, 20];
const JITTER_BUCKETS_S = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1];
const ANSWER_BUCKETS_S = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 60];

export class Metrics {
  readonly registry = new Registry();
  readonly #active = new Gauge({
    name: "dialbench_calls_active",
    help: "Calls in progress.",
    registers: [this.registry],
  });
  readonly #calls = this.#counter("calls", "Calls that ended, by why they ended.", "outcome", endReason.options);
  readonly #verdicts = this.#counter("verdicts", "Graded calls, by verdict.", "verdict", ["pass", "fail", "ungraded"]);
  readonly #answer = this.#histogram("answer", "From the first INVITE to the 200.", ANSWER_BUCKETS_S);
  readonly #firstAudio = this.#histogram("time_to_first_audio", "From the 200 to the agent's first speech.");
  readonly #response = this.#histogram("response_latency", "From the end of a caller's turn to the agent's speech.");
  readonly #jitter = this.#histogram("rtp_jitter", "Mean jitter of the audio received in each call.", JITTER_BUCKETS_S);
  readonly #loss = new Histogram({
    name: "dialbench_rtp_loss_ratio",
    help: "Share of the agent's packets lost in each call.",
    buckets: [0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2],
    registers: [this.registry],
  });
  readonly #mos = new Histogram({
    name: "dialbench_mos",
    help: "E-model mean opinion score of the audio received in each call.",
    buckets: [2, 2.6, 3.1, 3.6, 4, 4.2, 4.3, 4.4],
    registers: [this.registry],
  });
  readonly #strays = this.#counter("stray_tool_events", "Tool events attached to no call.", "reason", [
    "no-call",
    "several-calls",
  ]);

  strayEvent(reason: string): void {
    this.#strays.inc({ reason });
  }

  callStarted(): void {
    this.#active.inc();
  }

  callEnded({ end, metrics, quality, harness }: CallRecord): void {
    this.#active.dec();
    this.#calls.inc({ outcome: end.reason });
    if (harness?.disturbed) return;
    observe(this.#jitter, [quality?.jitterMs ?? null]);
    if (typeof quality?.loss === "number") this.#loss.observe(quality.loss);
    if (typeof quality?.mos === "number") this.#mos.observe(quality.mos);
    observe(this.#answer, [metrics.answerMs]);
    observe(this.#firstAudio, [metrics.timeToFirstAudioMs]);
    observe(this.#response, metrics.responseLatenciesMs);
  }

  callGraded({ passed, assertions }: Grade): void {
    const failed = assertions.some(({ verdict }) => verdict === "fail");
    this.#verdicts.inc({ verdict: passed ? "pass" : failed ? "fail" : "ungraded" });
  }

  /** Every series starts at 0, or `rate()` would miss its first increase. */
  #counter(name: string, help: string, label: string, values: readonly string[]): Counter {
    const counter = new Counter({
      name: `dialbench_${name}_total`,
      help,
      labelNames: [label],
      registers: [this.registry],
    });
    for (const value of values) counter.inc({ [label]: value }, 0);
    return counter;
  }

  #histogram(name: string, help: string, buckets = SPEECH_BUCKETS_S): Histogram {
    return new Histogram({ name: `dialbench_${name}_seconds`, help, buckets, registers: [this.registry] });
  }
}

function observe(histogram: Histogram, timesMs: (number | null)[]): void {
  for (const ms of timesMs) if (ms !== null) histogram.observe(ms / 1000);
}
