/** What each platform needs of a call, so that an agent file can be short. */
import { escapeUser, parseSipUri, type SipUri } from "../../sip/index.js";
import { InputError, messageOf } from "../input/errors.js";
import { addressOf } from "./address.js";
import {
  expectsReport,
  isVendor,
  type Platform,
  type PlatformFields,
  type PlatformSettings,
  VENDORS,
} from "./agent-fields.js";

const REPORT_WAIT_MS = 60_000;

export type WebSocketLine = "voice_ws" | "voice_ws-json" | "twilio";

export interface PresetInput extends PlatformFields, PlatformSettings {
  target: string;
  trunk?: { uri: string } | undefined;
  srtp?: boolean | undefined;
  line?: WebSocketLine | undefined;
}

/** Defaults, but for `concurrency`, which is a ceiling. */
export interface Preset {
  /** Has no port where each call's command is to get a free one. */
  target: string;
  codecs?: string[];
  line?: WebSocketLine;
  headers?(callId: string): Record<string, string>;
  concurrency?: number;
  /** The longest wait for a post-call report. */
  lateEventsMs?: number;
}

/** A vendor's own SIP address. */
interface Edge {
  host: string;
  /** The first is the default. */
  transports: string[];
  codecs: string[];
  /** What a short target may be. */
  user: RegExp;
}

interface Facts {
  /** The targets that work, for an error message. */
  takes: string;
  edge?: Edge;
  /** Completes a short target of the form host:port. */
  complete?(address: string, file: PresetInput): string;
  concurrency?: number;
}

const NUMBER = /^\+?\d+$/;
const G711 = ["PCMU", "PCMA"];

const pipecat: Facts = {
  takes: "host:port, a ws: or wss: URI, or the SIP address of its transport",
  complete: (address, { line }) => `ws://${address}/${line === "twilio" ? "ws" : "voice"}`,
};

const FACTS: Record<Platform, Facts> = {
  pipecat,
  // NVIDIA's trial keys allow about 40 requests a minute.
  nemotron: { ...pipecat, concurrency: 1 },
  livekit: { takes: "number@host of the inbound trunk, or a URI" },
  vapi: {
    takes: "the name in the assistant's SIP address, a URI, or a phone number with a trunk",
    edge: { host: "sip.vapi.ai", transports: ["udp", "tcp", "tls"], codecs: ["PCMU"], user: /^(?!\+\d+$)[\w.+-]+$/ },
    concurrency: 10,
  },
  retell: {
    takes: "the imported number, or a URI",
    edge: { host: "sip.retellai.com", transports: ["tcp", "udp", "tls"], codecs: G711, user: /^\+?[\w-]+$/ },
    concurrency: 20,
  },
  elevenlabs: {
    takes: "the imported number, or a URI",
    edge: { host: "sip.rtc.elevenlabs.io", transports: ["tcp", "tls", "udp"], codecs: G711, user: NUMBER },
  },
  cartesia: {
    takes: "the imported number, or a URI",
    edge: { host: "sip.cartesia.ai", transports: ["tcp", "tls"], codecs: ["PCMU"], user: NUMBER },
  },
  "openai-realtime": {
    takes: "a project id (proj_...), or the address of `dialbench agent --brain openai-realtime`",
    edge: { host: "sip.api.openai.com", transports: ["tls"], codecs: ["PCMU"], user: /^proj_\w+$/ },
  },
  "gemini-live": { takes: "the address of a bridge such as `dialbench agent --brain gemini-live`" },
};

/** Takes any agent file: one with no `platform` still gets the limits that its command or hooks imply. */
export function applyPreset(file: PresetInput): Preset {
  checkFields(file);
  const facts = file.platform && FACTS[file.platform];
  const written = facts ? fullTarget(file, facts) : file.target;
  const target = written.replace(FREE_PORT, "");
  if (target !== written && !file.command) throw new InputError("target: only an agent with a command has a $PORT");
  // One port takes one process, and one backend can be reset for only one call at a time.
  const fixedPort = file.command && addressOf(target).port !== undefined;
  if (fixedPort && (file.concurrency ?? 1) > 1) {
    throw new InputError("concurrency: only one command can listen on a fixed port; write $PORT in target");
  }
  const concurrency = file.concurrency ?? (fixedPort || file.hooks ? 1 : facts?.concurrency);
  return {
    target,
    ...(facts?.edge && atEdge(target, facts.edge, file)),
    // Platforms rewrite hyphens after the prefix, so one word is the only name that all of them keep.
    ...(facts && { headers: (callId: string) => ({ "X-Dialbench": callId }) }),
    ...(facts && /^wss?:/i.test(target) && { line: file.line ?? "voice_ws" }),
    ...(concurrency && { concurrency }),
    ...(expectsReport(file) && { lateEventsMs: REPORT_WAIT_MS }),
  };
}

const URI = /^(sips?|wss?):/i;
const FREE_PORT = /:\$(PORT\b|\{PORT\})/;
const HOST_PORT = /^([\w.-]+|\[[\da-f:]+\]):(\d+|\$PORT)$/i;

function checkFields(file: PresetInput): void {
  for (const field of ["webhookSecret", "backend", "postCallReport"] as const) {
    if (!file[field] || isVendor(file.platform)) continue;
    throw new InputError(`${field}: needs one of these as the platform: ${VENDORS.join(", ")}`);
  }
  if (file.backend && file.tools !== "observed") throw new InputError("backend: needs tools: observed");
  if (file.postCallReport && file.tools === "none") throw new InputError("postCallReport: cannot go with tools: none");
  if (expectsReport(file) && !file.webhookSecret && file.platform !== "vapi") {
    throw new InputError(`webhookSecret: is missing, and without it ${file.platform}'s post-call report is refused`);
  }
}

function fullTarget(file: PresetInput, { takes, edge, complete }: Facts): string {
  const { target } = file;
  if (URI.test(target) || target === "inbound") return target;
  const isNumber = /^[\d\s+().\p{Pd}]+$/u.test(target);
  if (isNumber && file.trunk) return target;
  const user = isNumber ? target.replace("(0)", "").replace(/[^\d+]/g, "") : target;
  if (edge?.user.test(user)) return `sip:${escapeUser(user)}@${edge.host}`;
  if (/^[^@\s/]+@[^@\s/]+$/.test(target)) return `sip:${target}`;
  if (complete && HOST_PORT.test(target)) return complete(target, file);
  // The trunk may still come from the command line.
  if (isNumber) return target;
  throw new InputError(`target: for ${file.platform} it must be ${takes}`);
}

/** Settings for a call straight to the vendor. A carrier or a bridge in between has its own. */
function atEdge(target: string, { host, transports, codecs }: Edge, file: PresetInput): Partial<Preset> {
  const uri = /^sips?:/i.test(target) ? sipUri(target) : undefined;
  if (!uri || uri.host.toLowerCase().replace(".eu.", ".") !== host) return {};
  const named = uri.scheme === "sips" ? "tls" : uri.parameters.transport?.toLowerCase();
  // SRTP's keys travel in the SDP.
  const transport = named ?? (file.srtp || uri.port === 5061 ? "tls" : transports[0]);
  if (!transports.some((each) => each === transport)) {
    throw new InputError(`target: ${host} takes SIP over ${transports.join(" or ")}, not ${transport}`);
  }
  const isPlain = named !== undefined || transport === "udp";
  return { codecs, target: isPlain ? target : target.replace(/(?=\?|$)/, `;transport=${transport}`) };
}

function sipUri(target: string): SipUri {
  try {
    return parseSipUri(target);
  } catch (error) {
    throw new InputError(`target: ${messageOf(error)}`);
  }
}
