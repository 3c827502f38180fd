/** What each platform needs of a call, so that an agent file can be short. */
import { escapeUser, parseSipUri, type SipUri } from "../../sip/index.js";
import { InputError, messageOf } from "../input/errors.js";
import type { WebSocketProtocol } from "../line/websocket/framing.js";
import type { ToolsMode } from "../record/record.js";
import { addressOf } from "./address.js";
import type { PlatformFields } from "./agent-fields.js";
import type { SipServer, Vendor } from "./vendor.js";
import { PLATFORMS, VENDORS } from "./vendors/index.js";

const REPORT_WAIT_MS = 60_000;

export interface PresetInput extends PlatformFields {
  target: string;
  tools?: ToolsMode | undefined;
  trunk?: { uri: string } | undefined;
  srtp?: boolean | undefined;
  line?: WebSocketProtocol | undefined;
}

/** Defaults, but for `concurrency`, which is a ceiling. */
export interface Preset {
  /** Has no port where each call's command is to get a free one. */
  target: string;
  codecs?: string[];
  concurrency?: number;
  /** The longest wait for a post-call report. Absent where none is expected. */
  lateEventsMs?: number;
}

/** Takes any agent file: one with no `platform` still gets the limits that its command or hooks imply. */
export function applyPreset(file: PresetInput): Preset {
  const vendor = file.platform && VENDORS[file.platform];
  // Unless the file says, a report is awaited when it is the only way for the vendor's tool calls to reach us.
  const expectsReport = vendor?.dialect && (file.postCallReport ?? (file.tools === "observed" && !file.backend));
  checkFields(file, vendor, expectsReport);
  const written = vendor ? fullTarget(file, vendor) : file.target;
  const target = written.replace(FREE_PORT, "");
  if (target !== written && !file.command) throw new InputError("target: only an agent with a command has a $PORT");
  // One port takes one process, and one backend can be reset for only one call at a time.
  const fixedPort = file.command && addressOf(target).port !== undefined;
  if (fixedPort && (file.concurrency ?? 1) > 1) {
    throw new InputError("concurrency: only one command can listen on a fixed port; write $PORT in target");
  }
  const concurrency = file.concurrency ?? (fixedPort || file.hooks ? 1 : vendor?.concurrency);
  return {
    target,
    ...(vendor?.sipServer && atSipServer(target, vendor.sipServer, file)),
    ...(concurrency && { concurrency }),
    ...(expectsReport && { lateEventsMs: REPORT_WAIT_MS }),
  };
}

const URI = /^(sips?|wss?):/i;
const FREE_PORT = /:\$(PORT\b|\{PORT\})/;
const HOST_PORT = /^([\w.-]+|\[[\da-f:]+\]):(\d+|\$PORT)$/i;

function checkFields(file: PresetInput, vendor: Vendor | undefined, expectsReport = false): void {
  for (const field of ["webhookSecret", "backend", "postCallReport"] as const) {
    if (!file[field] || vendor?.dialect) continue;
    const withDialect = PLATFORMS.filter((name) => VENDORS[name].dialect);
    throw new InputError(`${field}: needs one of these as the platform: ${withDialect.join(", ")}`);
  }
  if (file.backend && file.tools !== "observed") throw new InputError("backend: needs tools: observed");
  if (file.postCallReport && file.tools === "none") throw new InputError("postCallReport: cannot go with tools: none");
  if (expectsReport && !file.webhookSecret && !vendor?.dialect?.reportCanBearToken) {
    throw new InputError(`webhookSecret: is missing, and without it ${file.platform}'s post-call report is refused`);
  }
}

function fullTarget(file: PresetInput, { targets, sipServer, completeTarget }: Vendor): string {
  const { target } = file;
  if (URI.test(target) || target === "inbound") return target;
  const isNumber = /^[\d\s+().\p{Pd}]+$/u.test(target);
  if (isNumber && file.trunk) return target;
  const user = isNumber ? target.replace("(0)", "").replace(/[^\d+]/g, "") : target;
  if (sipServer?.user.test(user)) return `sip:${escapeUser(user)}@${sipServer.host}`;
  if (/^[^@\s/]+@[^@\s/]+$/.test(target)) return `sip:${target}`;
  if (completeTarget && HOST_PORT.test(target)) return completeTarget(target, file.line);
  // The trunk may still come from the command line.
  if (isNumber) return target;
  throw new InputError(`target: for ${file.platform} it must be ${targets}`);
}

/** Settings for a call straight to the vendor. A carrier or a bridge in between has its own. */
function atSipServer(target: string, { host, transports, codecs }: SipServer, file: PresetInput): Partial<Preset> {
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
