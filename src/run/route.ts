/** Works out how an agent is reached, from its own file and from the settings that all agents share. */
import { CODECS, type Codec, requireCodec } from "../../media/index.js";
import { parseSipUri } from "../../sip/index.js";
import type { TextOrder } from "../call/text-medium.js";
import type { VoiceOrder } from "../call/voice-medium.js";
import { InputError, messageOf } from "../input/errors.js";
import { ChatEndpoint } from "../line/chat/endpoint.js";
import { LINES, type LineSettings, lineFor } from "../line/lines.js";
import { looksLikeNumber } from "../line/phone-number.js";
import type { Callee, Network } from "../line/sip/settings.js";
import { INBOUND } from "../line/sip/target.js";
import { type Trunk, through, withCarrierLimits } from "../line/sip/trunk.js";
import type { Agent } from "../platforms/agent-file.js";
import { CallLimiter, type Limits } from "./limiter.js";

/** All but `trunk` outweigh an agent file. */
export interface LineChoices extends Pick<Callee, "srtp" | "dtmfMode" | "followRedirects" | "ringTimeoutMs"> {
  trunk?: Trunk | undefined;
  /** Takes the place of the host of whichever trunk is used. */
  trunkUri?: string | undefined;
  country?: Trunk["country"];
  codecs?: readonly Codec[] | undefined;
  from?: readonly string[] | undefined;
  sipUser?: string | undefined;
  line?: Agent["line"];
}

export interface Route {
  /** `sip`, `chat`, or a WebSocket protocol. */
  line: string;
  callee: LineSettings;
  limits: Limits;
}

/** The way to one agent: a dialler and the kind of line that it opens, or a chat endpoint. */
export type Connector = { limiter: CallLimiter } & (Pick<VoiceOrder, "line" | "dialler"> | Pick<TextOrder, "endpoint">);

/** Starts nothing, and throws an `InputError` for an agent that cannot be reached so. */
export function routeTo(agent: Agent, choices: LineChoices): Route {
  const trunk = trunkFor(agent, choices);
  const { preset } = agent;
  let { target } = agent;
  try {
    if (looksLikeNumber(target) && !trunk) throw new Error("is a phone number, so it needs a trunk: give --trunk URI");
    if (looksLikeNumber(target) && trunk) target = through(trunk, target);
  } catch (error) {
    throw new InputError(`target "${target}": ${messageOf(error)}`);
  }
  const protocol = choices.line ?? agent.line;
  if (protocol && !LINES.websocket.fits(target))
    throw new InputError(`the line ${protocol} needs a ws: or wss: target`);
  if (agent.twilio && protocol !== "twilio") throw new InputError("twilio: needs line: twilio");
  return {
    line: lineFor(target).name(protocol),
    callee: {
      target,
      protocol,
      twilio: agent.twilio,
      model: agent.model,
      apiKey: agent.apiKey,
      reasoningEffort: agent.reasoningEffort,
      trunk,
      credentials: credentialsOf(agent.credentials ?? trunk, choices.sipUser),
      codecs: choices.codecs ?? agent.codecs ?? preset?.codecs?.map(requireCodec) ?? CODECS,
      srtp: choices.srtp ?? agent.srtp,
      dtmfMode: choices.dtmfMode ?? agent.dtmfMode,
      followRedirects: choices.followRedirects ?? agent.followRedirects,
      ringTimeoutMs: choices.ringTimeoutMs,
    },
    limits: {
      callsPerSecond: trunk?.callsPerSecond,
      concurrency: Math.min(trunk?.concurrency ?? Infinity, preset?.concurrency ?? Infinity),
      from: choices.from ?? trunk?.from,
    },
  };
}

/** A SIP URI is dialled directly, and is the shared trunk's business only if it lies at that trunk's host. */
function trunkFor(agent: Agent, { trunk: shared, trunkUri, country, from }: LineChoices): Trunk | undefined {
  const hostOf = (uri: string) => (/^sips?:/i.test(uri) ? parseSipUri(uri).host.toLowerCase() : undefined);
  const configured = agent.trunk ?? shared;
  // Another host gets none of the configured trunk's credentials.
  const kept = configured && (!trunkUri || hostOf(trunkUri) === hostOf(configured.uri)) ? configured : undefined;
  const uri = trunkUri ?? kept?.uri;
  if (uri === undefined) return undefined;
  const { target } = agent;
  if (agent.trunk || looksLikeNumber(target) || target === INBOUND || hostOf(target) === hostOf(uri)) {
    return withCarrierLimits({ ...kept, uri, country: country ?? kept?.country, from: from ? [...from] : kept?.from });
  }
  if (!trunkUri) return undefined;
  throw new InputError("--trunk: is for phone numbers; to send a SIP URI through a server, give --proxy");
}

function credentialsOf(
  given: { user?: string | undefined; password?: string | undefined } | undefined,
  sipUser?: string,
) {
  const user = sipUser ?? given?.user;
  const password = given?.password ?? process.env.DIALBENCH_SIP_PASSWORD;
  if (user === undefined) return undefined;
  if (!password) throw new InputError(`the SIP user ${user} has no password: set DIALBENCH_SIP_PASSWORD`);
  return { user, password };
}

export async function openConnector(
  { line, callee, limits }: Route,
  network: Network,
  say: (note: string) => void,
): Promise<Connector & { close(): Promise<void> }> {
  const limiter = new CallLimiter(limits);
  const opened = await lineFor(callee.target).open(callee, network, say);
  const close = () => opened.close();
  return opened instanceof ChatEndpoint
    ? { endpoint: opened, limiter, close }
    : { line, dialler: opened, limiter, close };
}
