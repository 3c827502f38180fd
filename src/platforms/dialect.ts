/** What the vendors' ways of sending tool calls have in common. */
import { z } from "zod";
import { isObject, unwrapJson } from "../input/json.js";
import type { Signature } from "../input/signature.js";
import type { ToolAnswer } from "../tools/call-log.js";
import type { PostCallReport } from "../tools/post-call.js";
import type { Invocation } from "../tools/retries.js";
import type { CallHints } from "../tools/router.js";

export interface VendorRequest {
  header(name: string): string | undefined;
  raw: Buffer;
  /** The tool's name, where the path has it. */
  tool: string | undefined;
}

export type VendorMessage =
  | { kind: "tools"; hints: CallHints; invocations: Invocation[] }
  | { kind: "report"; hints: CallHints; report: PostCallReport }
  | { kind: "other" };

export interface Dialect {
  /** The vendor, and what it must send, for messages. */
  name: string;
  credential: string;
  /** Its post-call report can carry DIALBENCH_WEBHOOK_TOKEN, so the agent file needs no `webhookSecret`. */
  reportCanBearToken?: boolean;
  /** Its tool requests are unsigned and hold only the arguments, so each tool has a path of its own. */
  toolNameInPath?: boolean;
  signature(request: VendorRequest): Signature | undefined;
  /** The secret itself, where the vendor sends that instead of signing. */
  plainSecret?(request: VendorRequest): string | undefined;
  read(body: Record<string, unknown>, request: VendorRequest): VendorMessage;
  /** The body of our answer, for a vendor that wants more than the bare result. */
  envelope?(answered: { invocation: Invocation; answer: ToolAnswer }[]): unknown;
  /** One tool call's part of a backend's answer, for the same vendor. */
  unwrap?(answer: unknown, invocation: Invocation): Pick<ToolAnswer, "result" | "error">;
}

/** A field that helps where it is as documented, and must not cost the request where it is not. */
export const ifValid = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** Platforms leave a variable that they could not fill empty, or as its template. */
export const clue = ifValid(
  z
    .string()
    .trim()
    .min(1)
    .refine((value) => !value.includes("{{")),
);

export const variables = ifValid(z.record(z.string(), z.unknown()));

/** A model's garbled arguments are kept as they came, under a name that no tool takes. */
export const toolArguments = z
  .unknown()
  .optional()
  .transform((given): Record<string, unknown> => {
    const value = unwrapJson(given || {});
    return isObject(value) ? value : { unreadable: given };
  });

/** The call's id among SIP headers or variables, however the platform has rewritten the header's name. */
export function callIdIn(...sets: (Record<string, unknown> | undefined)[]): string | undefined {
  return sets
    .flatMap((set) => Object.entries(set ?? {}))
    .filter(([name]) => /^(x-|sip_)?dialbench$/i.test(name))
    .map(([, value]) => clue.parse(value))
    .find(Boolean);
}
