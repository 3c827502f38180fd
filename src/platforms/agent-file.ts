/** The agent under test: a bare target, or an agent file. */

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { requireCodec } from "../../media/index.js";
import { InputError, messageOf } from "../input/errors.js";
import { expanded, oneOrMore, readBy, text } from "../input/fields.js";
import { YamlFile } from "../input/yaml-file.js";
import { isChat } from "../line/chat/address.js";
import { lineFor, shownTarget } from "../line/lines.js";
import { DTMF_MODES } from "../line/sip/settings.js";
import { INBOUND } from "../line/sip/target.js";
import { sipUser, trunk } from "../line/sip/trunk.js";
import { WEBSOCKET_PROTOCOLS } from "../line/websocket/framing.js";
import { twilioAccount } from "../line/websocket/twilio-account.js";
import { toolsMode } from "../record/record.js";
import { textOrFile } from "../scenario/load.js";
import { toolFailsWhen } from "../scenario/pattern.js";
import { platformFields, secret } from "./agent-fields.js";
import { applyPreset, type Preset, type PresetInput } from "./presets.js";

/** The `prompt` that stands for the policy of each call's pack. */
export const PACK_POLICY = "policy";

const CHAT_FIELDS = ["model", "apiKey", "prompt", "reasoningEffort"] as const;
const PHONE_FIELDS = [
  "trunk",
  "credentials",
  "codecs",
  "srtp",
  "dtmfMode",
  "line",
  "twilio",
  "followRedirects",
  "platform",
] as const;

const codecs = z.preprocess(
  (names) => (typeof names === "string" ? names.split(",") : names),
  oneOrMore(readBy(requireCodec)),
);

export const agentFile = z.strictObject({
  name: text.optional().describe("What reports call the agent."),
  /** `${PORT}` is filled in for each call's command. */
  target: text
    .transform((target) => target.replace(/\$\{PORT\}/, "$PORT"))
    .pipe(expanded as z.ZodType<string, string>)
    .describe("A SIP or WebSocket URI, a phone number, the URL of a chat endpoint, or inbound."),
  /** Absent: `hosted` with a pack that has tools, else `observed`. */
  tools: toolsMode.optional().describe("hosted: dialbench runs the pack's tools. observed: the agent reports its own."),
  toolFailsWhen: toolFailsWhen.optional(),
  trunk: trunk.optional().describe("The SIP trunk through which a phone number is dialled."),
  credentials: z
    .strictObject({ user: readBy(sipUser, expanded), password: expanded })
    .optional()
    .describe("The answer to a SIP challenge."),
  codecs: codecs.optional().describe("Offer only these of PCMU, PCMA, G722 and opus."),
  srtp: z.boolean().optional().describe("Encrypt the audio, or fail."),
  dtmfMode: z.enum(DTMF_MODES).optional().describe("How keys are sent."),
  line: z.enum(WEBSOCKET_PROTOCOLS).optional().describe("What a WebSocket target speaks."),
  twilio: twilioAccount.optional().describe("What an agent on the twilio line checks of its caller."),
  followRedirects: z.boolean().optional().describe("Follow a 3xx to its new address."),
  model: secret.optional().describe("The model that each request to a chat endpoint names."),
  apiKey: secret
    .refine((key) => /^[!-~]*$/.test(key), "must be the key alone, with no spaces and only ASCII characters")
    .optional()
    .describe("Sent to a chat endpoint as a bearer token."),
  reasoningEffort: text
    .optional()
    .describe("Sent to a chat endpoint as reasoning_effort. OpenAI's newer models take tools only with none."),
  prompt: text
    .optional()
    .describe("A system message for a chat endpoint: text, a .md or .txt file, or `policy` for the pack's policy."),
  ...platformFields,
});

export type Agent = z.infer<typeof agentFile> & {
  name: string;
  /** The agent file's. */
  folder?: string | undefined;
  preset?: Preset;
};

/** What records and `run.json` say of an agent. It holds no secret. */
export const shownAgent = ({ name, target, model }: Agent) => ({
  name,
  target: shownTarget(target),
  ...(model && { model }),
});

/** Whether a path is meant as an agent file. A file that cannot be read is left for its reader to complain of. */
export async function isAgentFile(path: string): Promise<boolean> {
  const file = await YamlFile.read(path).catch(() => undefined);
  return file?.has("target") ?? false;
}

export function namesAgentFile(given: string): boolean {
  const argument = given.trim();
  if (/^(?:sips?|wss?|https?):/i.test(argument) || argument === INBOUND) return false;
  return /\.ya?ml$/i.test(argument) || existsSync(argument);
}

export async function loadAgent(given: string): Promise<Agent> {
  const argument = given.trim();
  const file = namesAgentFile(argument) ? await YamlFile.read(argument) : undefined;
  const agent: z.infer<typeof agentFile> = file?.parse(agentFile) ?? { target: argument };
  if (file) checkFieldsFitLine(agent, file);
  if (file && agent.prompt) agent.prompt = await promptIn(file, agent.prompt);
  const preset = presetOf(agent, file);
  const { target } = preset;
  try {
    lineFor(target).check(target, agent.trunk);
  } catch (error) {
    const shown = shownTarget(argument).replace(/^(sips?:[^:@]*):[^@]*@/i, "$1:***@");
    throw file?.error(["target"], messageOf(error)) ?? new InputError(`target "${shown}": ${messageOf(error)}`);
  }
  return { ...agent, target, preset, folder: file && dirname(file.path), name: agent.name ?? shownTarget(target) };
}

function checkFieldsFitLine(agent: z.infer<typeof agentFile>, file: YamlFile): void {
  const [fields, why] = isChat(agent.target)
    ? [PHONE_FIELDS, "is for a phone line, and this target is a chat endpoint"]
    : [CHAT_FIELDS, "is for the chat line, whose target begins http:// or https://"];
  const misplaced = fields.find((field) => agent[field] !== undefined);
  if (misplaced) throw file.error([misplaced], why);
}

async function promptIn(file: YamlFile, given: string): Promise<string> {
  const { value } = await textOrFile(file, "prompt", given);
  if (value === undefined) throw file.error(["prompt"], `${given} is empty`);
  return value;
}

/** A preset's complaint begins with the field that it is about. */
function presetOf(agent: PresetInput, file: YamlFile | undefined): Preset {
  try {
    return applyPreset(agent);
  } catch (error) {
    const [, field, complaint] = /^(\w+): (.*)$/s.exec(messageOf(error)) ?? [];
    throw file && field && complaint ? file.error([field], complaint) : error;
  }
}
