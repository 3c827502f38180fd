/** Never run: compiled against the built declarations, as a user's test would be. */
import { type CallOptions, type CallRecord, call, InputError, run, type Summary } from "dialbench";

const shared: CallOptions = { codec: ["PCMU", "PCMA"], rtpPorts: "20000-20999", sipPort: 5060, conditions: "office" };
const steps = ["Hello.", { dtmf: "1#" }, { say: "Wait.", interrupt: 1 }];
const { record } = await call("agent.yaml", { ...shared, steps, transcribe: false, signal: AbortSignal.timeout(1) });
record satisfies CallRecord;
record.metrics.timeToFirstAudioMs satisfies number | null;
for (const event of record.events) if (event.type === "tool") event.name satisfies string;

const { passed, summary, records } = await run(["a.yaml"], { agent: "inbound", repeat: 2, threshold: "completion>0" });
passed satisfies boolean;
summary satisfies Summary;
summary.responseLatencyMs.p95 satisfies number | null;
records[0]?.grade?.assertions[0]?.verdict satisfies "pass" | "fail" | "ungraded" | undefined;
new InputError("") satisfies Error;

// @ts-expect-error A figure may be null.
record.metrics.timeToFirstAudioMs satisfies number;
// @ts-expect-error There is no such option.
await call("agent.yaml", { maxDurationMs: 1 });
// @ts-expect-error There is no such mode.
await call("agent.yaml", { dtmfMode: "loud" });
// @ts-expect-error A run needs an agent.
await run("a.yaml", {});
