import { z } from "zod";
import { readShape } from "../../../input/request-body.js";
import type { PostCallReport, Window } from "../../../tools/post-call.js";
import { fingerprint, type Invocation } from "../../../tools/retries.js";
import type { CallHints } from "../../../tools/router.js";
import { callIdIn, clue, type Dialect, entriesWith, ifValid, toolArguments, variables } from "../../dialect.js";
import type { Vendor } from "../../vendor.js";
import { history } from "./history.js";
import { outcomeOf, toolEntries } from "./messages.js";

const TOLERANCE_MS = 5 * 60_000;
/** Words are timed from the start of the audio, which is only near `start_timestamp`. */
const SLACK_MS = 1000;

const seconds = ifValid(z.number());

const entry = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["agent", "user"]), words: ifValid(z.array(z.object({ start: seconds }))) }),
  ...toolEntries,
]);

const call = z.object({
  call_id: clue,
  from_number: clue,
  start_timestamp: ifValid(z.number()),
  end_timestamp: ifValid(z.number()),
  custom_sip_headers: variables,
  retell_llm_dynamic_variables: variables,
  transcript_with_tool_calls: entriesWith(
    ["agent", "user", "tool_call_invocation", "tool_call_result"],
    entry,
  ).nullish(),
});

type Call = z.infer<typeof call>;

const toolRequest = z.object({ name: z.string().min(1), args: toolArguments.default({}), call });
const callEvent = z.object({ call });

const hintsIn = (call: Call): CallHints => ({
  id: callIdIn(call.custom_sip_headers, call.retell_llm_dynamic_variables),
  from: call.from_number,
  vendorId: call.call_id,
  startedEpochMs: call.start_timestamp,
});

/** A tool entry seldom has a time, but it lies between the starts of the utterances around it. */
function reportOf({
  transcript_with_tool_calls,
  start_timestamp = NaN,
  end_timestamp = Infinity,
}: Call): PostCallReport {
  const report: PostCallReport = { calls: [], results: [], slackMs: SLACK_MS };
  const epochMs = (seconds: number) => start_timestamp + seconds * 1000;
  let gap: [number, number] = [start_timestamp, end_timestamp];
  for (const each of transcript_with_tool_calls ?? []) {
    if (!each) continue;
    if (!("tool_call_id" in each)) {
      const start = each.words?.[0]?.start;
      if (start === undefined) continue;
      // This closes the gap for the entries that already hold it.
      gap[1] = epochMs(start);
      gap = [epochMs(start), end_timestamp];
      continue;
    }
    const { tool_call_id: id, time_sec } = each;
    const when: Window = time_sec === undefined ? gap : [epochMs(time_sec), epochMs(time_sec)];
    if (each.role === "tool_call_invocation") {
      report.calls.push({ id, name: each.name, arguments: each.arguments, when });
    } else {
      report.results.push({ ...outcomeOf(each), when });
    }
  }
  return report;
}

/**
 * Retell gives a request no id. But it sends the transcript so far, in which a tool that is called again has one
 * more result than before, and a retried one does not.
 */
function retryKey(invocation: Invocation, call: Call): string | undefined {
  if (!call.transcript_with_tool_calls?.length) return undefined;
  const { calls, results } = reportOf(call);
  const [answered, same] = [new Set(results.map(({ id }) => id)), fingerprint(invocation)];
  return `after ${calls.filter((each) => answered.has(each.id) && fingerprint(each) === same).length}`;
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
      return { kind: "report", hints: hintsIn(call), report: reportOf(call) };
    }
    if (typeof body.event === "string") return { kind: "other" };
    const { name, args, call } = readShape(toolRequest, body, "a Retell function call (is args_at_root off?)");
    const invocation = { name, arguments: args, mayRetry: true };
    return { kind: "tools", hints: hintsIn(call), invocations: [{ ...invocation, key: retryKey(invocation, call) }] };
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
