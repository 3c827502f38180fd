import { z } from "zod";
import { readShape } from "../../../input/request-body.js";
import { fingerprint, type Invocation } from "../../../tools/retries.js";
import type { CallHints } from "../../../tools/router.js";
import { callIdIn, clue, type Dialect, ifValid, variables } from "../../dialect.js";
import { timedReport } from "../../timed-report.js";
import { type Entry, isTooLong, toolCallsIn } from "../../transcript.js";
import type { Vendor } from "../../vendor.js";
import { history } from "./history.js";
import { ownArguments, transcriptsWithTools, withToolCalls } from "./messages.js";

const TOLERANCE_MS = 5 * 60_000;
/** Words are timed from the start of the audio, which is only near `start_timestamp`. */
const SLACK_MS = 1000;

const call = z.object({
  call_id: clue,
  from_number: clue,
  start_timestamp: ifValid(z.number()),
  end_timestamp: ifValid(z.number()),
  custom_sip_headers: variables,
  retell_llm_dynamic_variables: variables,
  ...transcriptsWithTools,
});

type Call = z.infer<typeof call>;

const toolRequest = z.object({ name: z.string().min(1), args: ownArguments, call });
const callEvent = z.object({ call });

const hintsIn = (call: Call): CallHints => ({
  id: callIdIn(call.custom_sip_headers, call.retell_llm_dynamic_variables),
  from: call.from_number,
  vendorId: call.call_id,
  startedEpochMs: call.start_timestamp,
});

/**
 * Retell gives a request no id, and retries it only for a tool with a `max_retry`. A retry repeats the transcript so
 * far. That of a tool which is called again holds one more result, or more than one such call that awaits its result.
 */
function identityOf(invocation: Invocation, entries: Entry[] = []): Pick<Invocation, "key" | "copies" | "mayRetry"> {
  if (entries.length === 0 || isTooLong(entries)) return { mayRetry: true };
  const sought = fingerprint(invocation);
  const same = toolCallsIn(entries).calls.filter(({ call, name }) => fingerprint({ ...call, name }) === sought);
  const waiting = same.filter(({ result }) => !result).length;
  const key = `after ${same.length - waiting} results`;
  if (waiting > 0) return { key, copies: waiting };
  // A transcript that does not list this call may lack earlier ones too, but a caller who has spoken again shows a new one.
  const callerTurns = entries.filter((entry) => entry.kind === "speech" && entry.speaker === "caller").length;
  return { key: `${key} and ${callerTurns} turns` };
}

const dialect: Dialect = {
  name: "Retell",
  credential: "X-Retell-Signature",

  signature({ header, raw }) {
    const [, time, hex] = /^v=(\d+),d=(\w+)$/.exec(header("x-retell-signature") ?? "") ?? [];
    if (!time || !hex) return undefined;
    return { header: "X-Retell-Signature", hex, signed: [raw, time], epochMs: Number(time), toleranceMs: TOLERANCE_MS };
  },

  read(body) {
    if (body.event === "call_ended" || body.event === "call_analyzed") {
      const { call } = readShape(callEvent, body, `a Retell ${body.event} event`);
      const clock = { zeroEpochMs: call.start_timestamp, endEpochMs: call.end_timestamp, slackMs: SLACK_MS };
      return { kind: "report", hints: hintsIn(call), report: timedReport(withToolCalls(call), clock) };
    }
    if (typeof body.event === "string") return { kind: "other" };
    const { name, args, call } = readShape(toolRequest, body, "a Retell function call (is args_at_root off?)");
    const invocation = { name, arguments: args };
    const identity = identityOf(invocation, call.transcript_with_tool_calls);
    return { kind: "tools", hints: hintsIn(call), invocations: [{ ...invocation, ...identity }] };
  },
};

export const retell: Vendor = {
  targets: "the imported number, or a URI",
  sipServer: {
    host: "sip.retellai.com",
    transports: ["tcp", "udp", "tls"],
    codecs: ["PCMU", "PCMA"],
    user: /^\+?[\w-]+$/,
  },
  concurrency: 20,
  dialect,
  history,
  exportPack: (policy, tools, { url }) => ({
    general_prompt: policy,
    general_tools: tools.map((tool) => ({
      type: "custom",
      ...tool,
      url: `${url}/v1/retell`,
      speak_after_execution: true,
    })),
  }),
};
