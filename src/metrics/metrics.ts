/** What Prometheus scrapes. Every label has a bounded set of values. */

import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { isScored } from "../record/ending.js";
import { FACT_KINDS, findingKinds } from "../record/findings.js";
import { type CallRecord, endReason } from "../record/record.js";
import { factsSpokenIn } from "../stats/facts-intact.js";
import { CAUSES, causeOf, type ScenarioOutline, verdictOf } from "../stats/outcome.js";

/** Finest from 0.5 to 2 s, where voice agents differ. */
const SPEECH_S = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7.5, 10, 20];
const PACKET_S = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.06, 0.1, 0.25];
const WAIT_S = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 30, 60];
const LOSS = [0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
const MOS = [2, 2.6, 3.1, 3.6, 4, 4.2, 4.3, 4.4];

const VERDICTS = ["pass", "fail", "ungraded"];
/** Any other code is counted under its class. */
const SIP_CODES = "200 401 403 404 407 408 429 480 486 487 488 500 502 503 504 603 2xx 3xx 4xx 5xx 6xx".split(" ");
/** Groups are named by users. Those past this many are counted as `other`. */
const MAX_GROUPS = 50;

export class Metrics {
  readonly registry = new Registry();
  scraped = false;
  readonly #awaitingScrape: (() => void)[] = [];
  readonly #groups = new Set<string | undefined>();
  readonly #onLine = new Set<string>();

  readonly #calls = this.#counter("calls", "Calls that ended, by why they ended.", { outcome: endReason.options });
  readonly #codes = this.#counter("sip_responses", "Calls by the final response to their INVITE.", { code: SIP_CODES });
  readonly #turns = this.#counter("turns", "The caller's turns, by how the agent took them.", {
    outcome: ["answered", "unanswered", "overlapped"],
  });
  readonly #verdicts = this.#counter("verdicts", "Graded calls, by verdict.", { verdict: VERDICTS }, "group");
  readonly #misses = this.#counter("misses", "Graded calls that did not pass, by cause.", { cause: CAUSES }, "group");
  readonly #findings = this.#counter("findings", "Faults found with no assertion, by kind.", { kind: findingKinds });
  readonly #carried = this.#counter("facts_carried", "The caller's spoken facts that reached a tool.", {
    kind: FACT_KINDS,
  });
  readonly #intact = this.#counter("facts_intact", "Those that reached it as they were said.", { kind: FACT_KINDS });
  readonly #strays = this.#counter("stray_tool_events", "Tool events attached to no call.", {
    reason: ["no-call", "several-calls"],
  });
  readonly #disturbed = this.#counter("calls_disturbed", "Calls that dialbench itself disturbed.");

  readonly #ring = this.#times("ring", "From the first INVITE to the first 18x.", WAIT_S);
  readonly #answer = this.#times("answer", "From the first INVITE to the 200.", WAIT_S);
  readonly #firstAudio = this.#times("time_to_first_audio", "From the 200 to the agent's first speech.", SPEECH_S);
  readonly #response = this.#times("response_latency", "From a caller's turn to the agent's speech.", SPEECH_S);
  readonly #tool = this.#times("tool_latency", "From the start of a tool call to its end.", WAIT_S);
  readonly #jitter = this.#times("rtp_jitter", "Mean jitter of the audio received in each call.", PACKET_S);
  readonly #pacing = this.#times("pacing_error", "How late our own packets left: each call's p99.", PACKET_S);
  readonly #thinking = this.#times("caller_thinking", "How long our caller took to begin each turn.", WAIT_S);
  readonly #loss = this.#histogram("rtp_loss_ratio", "Share of the agent's packets lost in each call.", LOSS);
  readonly #mos = this.#histogram("mos", "E-model mean opinion score of the audio received in each call.", MOS);

  #aim: { concurrency?: number; rate?: number } = {};

  constructor() {
    const cpuS = ({ user, system } = process.cpuUsage()) => (user + system) / 1e6;
    const busyS = () => performance.eventLoopUtilization().active / 1000;
    this.#reading(Gauge, "calls_active", "Calls being dialled or connected.", () => {
      this.scraped = true;
      for (const resolve of this.#awaitingScrape.splice(0)) resolve();
      return this.#onLine.size;
    });
    this.#reading(Gauge, "load_target_calls", "Calls at once that a load run aims at.", () => this.#aim.concurrency);
    this.#reading(Gauge, "load_target_calls_per_second", "The rate that a load run aims at.", () => this.#aim.rate);
    this.#reading(Gauge, "process_resident_memory_bytes", "Memory in use.", process.memoryUsage.rss);
    this.#reading(Counter, "process_cpu_seconds_total", "CPU time of all of this process's threads.", cpuS);
    this.#reading(Counter, "main_thread_busy_seconds_total", "Time in which the main thread was not idle.", busyS);
  }

  nextScrape(): Promise<void> {
    return new Promise((resolve) => this.#awaitingScrape.push(resolve));
  }

  loadAimsAt(aim: { concurrency?: number; rate?: number }): void {
    this.#aim = aim;
  }

  strayEvent(reason: string): void {
    this.#strays.inc({ reason });
  }

  callStarted(id: string, group?: string): void {
    this.#onLine.add(id);
    this.#labelOf(group);
  }

  callHungUp(id: string): void {
    this.#onLine.delete(id);
  }

  callEnded({ end, connection, metrics, quality, harness, events }: CallRecord): void {
    this.#calls.inc({ outcome: end.reason });
    const status = connection?.line === "sip" ? String(connection.sipStatus) : "";
    const code = [status, `${status[0]}xx`].find((each) => SIP_CODES.includes(each));
    if (code) this.#codes.inc({ code });
    this.#pacing([harness?.pacingErrorMs?.p99]);
    this.#thinking(harness?.thinkingMs ?? []);
    if (harness?.disturbed) {
      this.#disturbed.inc();
      return;
    }
    for (const { outcome } of metrics.turns ?? []) this.#turns.inc({ outcome });
    this.#ring([metrics.ringMs]);
    this.#answer([metrics.answerMs]);
    this.#firstAudio([metrics.timeToFirstAudioMs]);
    this.#response(metrics.responseLatenciesMs);
    const tools = events?.filter((event) => event.type === "tool") ?? [];
    this.#tool(tools.map(({ startMs, atMs }) => (startMs === undefined ? null : atMs - startMs)));
    this.#jitter([quality?.jitterMs]);
    if (typeof quality?.loss === "number") this.#loss.observe(quality.loss);
    if (typeof quality?.mos === "number") this.#mos.observe(quality.mos);
  }

  /** A call that dialbench cut short has no verdict, and counts only under its cause. */
  callGraded(record: CallRecord, scenario?: ScenarioOutline): void {
    const cause = causeOf(record, scenario);
    const group = this.#labelOf(scenario?.group);
    if (isScored(record)) this.#verdicts.inc({ verdict: verdictOf(record), ...group });
    if (cause) this.#misses.inc({ cause, ...group });
    for (const { kind } of record.findings ?? []) this.#findings.inc({ kind });
    for (const { kind, intact } of factsSpokenIn(record)) {
      this.#carried.inc({ kind });
      if (intact) this.#intact.inc({ kind });
    }
  }

  #labelOf(name: string | undefined): { group?: string } {
    if (name === undefined) return {};
    const group = this.#groups.has(name) || this.#groups.size < MAX_GROUPS ? name : "other";
    if (this.#groups.has(group)) return { group };
    this.#groups.add(group);
    for (const verdict of VERDICTS) this.#verdicts.inc({ verdict, group }, 0);
    for (const cause of CAUSES) this.#misses.inc({ cause, group }, 0);
    return { group };
  }

  /** Every series starts at 0, or `rate()` would miss its first increase. */
  #counter(name: string, help: string, known: Record<string, readonly string[]> = {}, ...more: string[]): Counter {
    const labelNames = [...Object.keys(known), ...more];
    const counter = new Counter({ name: `dialbench_${name}_total`, help, labelNames, registers: [this.registry] });
    for (const [label, values] of Object.entries(known)) for (const value of values) counter.inc({ [label]: value }, 0);
    return counter;
  }

  #histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ name: `dialbench_${name}`, help, buckets, registers: [this.registry] });
  }

  #times(name: string, help: string, buckets: number[]): (timesMs: readonly (number | null | undefined)[]) => void {
    const histogram = this.#histogram(`${name}_seconds`, help, buckets);
    return (timesMs) => {
      for (const ms of timesMs) if (typeof ms === "number") histogram.observe(ms / 1000);
    };
  }

  /** A figure that is read at each scrape. */
  #reading(Kind: typeof Gauge | typeof Counter, name: string, help: string, read: () => number | undefined): void {
    const collect = () => {
      metric.reset();
      metric.inc(read() ?? 0);
    };
    const metric: Gauge | Counter = new Kind({ name: `dialbench_${name}`, help, collect, registers: [this.registry] });
  }
}
