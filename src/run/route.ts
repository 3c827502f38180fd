/** Works out how an agent is reached, from its own file and from the settings that all agents share. */
import { CODECS, type Codec, requireCodec } from "../../media/index.js";
import { parseSipUri } from "../../sip/index.js";
import { InputError, messageOf } from "../input/errors.js";
import { isChat } from "../line/chat/address.js";
import { ChatEndpoint, type ChatSettings } from "../line/chat/endpoint.js";
import { looksLikeNumber } from "../line/phone-number.js";
import { SipAnswerer } from "../line/sip/answerer.js";
import { SipDialler } from "../line/sip/dialler.js";
import type { Callee, Network } from "../line/sip/settings.js";
import { type Trunk, through, withCarrierLimits } from "../line/sip/trunk.js";
import { WebSocketDialler } from "../line/websocket/dialler.js";
import { type Agent, INBOUND, isWebSocket } from "../platforms/agent-file.js";
import { CallLimiter, type Limits } from "./limiter.js";
import type { Connector } from "./placer.js";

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
  line: "sip" | "chat" | NonNullable<Agent["line"]>;
  callee: Callee & ChatSettings;
  limits: Limits;
}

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
  const line = choices.line ?? agent.line;
  if (line && !isWebSocket(target)) throw new InputError(`the line ${line} needs a ws: or wss: target`);
  return {
    line: isWebSocket(target) ? (line ?? "voice_ws") : isChat(target) ? "chat" : "sip",
    callee: {
      target,
      model: agent.model,
      apiKey: agent.apiKey,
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
  const { target } = callee;
  const limiter = new CallLimiter(limits);
  if (line === "chat") {
    const endpoint = new ChatEndpoint({ ...callee, ca: network.ca });
    return { endpoint, limiter, close: () => endpoint.close() };
  }
  const dialler =
    line === "sip"
      ? await (target === INBOUND ? SipAnswerer : SipDialler).start(callee, network, say)
      : new WebSocketDialler({
          target,
          protocol: line,
          connectTimeoutMs: network.responseTimeoutMs ?? 10_000,
          ca: network.ca,
        });
  return { line, dialler, limiter, close: () => dialler.close() };
}
