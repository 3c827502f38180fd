/** The kinds of line on which an agent can be called. Each has a folder here and a row in `LINES`. */
import { isChat, parseChatUrl } from "./chat/address.js";
import { ChatEndpoint, type ChatSettings } from "./chat/endpoint.js";
import type { Dialler } from "./line.js";
import { looksLikeNumber } from "./phone-number.js";
import { SipAnswerer } from "./sip/answerer.js";
import { SipDialler } from "./sip/dialler.js";
import { SipPhone } from "./sip/phone.js";
import type { Callee, Network } from "./sip/settings.js";
import { checkSipTarget, INBOUND } from "./sip/target.js";
import type { Trunk } from "./sip/trunk.js";
import { parseWebSocketUrl, shownUrl } from "./websocket/address.js";
import { WebSocketDialler } from "./websocket/dialler.js";
import type { WebSocketProtocol } from "./websocket/framing.js";
import type { TwilioAccount } from "./websocket/twilio-account.js";

export interface LineSettings extends Callee, ChatSettings {
  protocol?: WebSocketProtocol | undefined;
  twilio?: TwilioAccount | undefined;
}

interface LineKind {
  fits(target: string): boolean;
  /** What a record calls the line. */
  name(protocol: WebSocketProtocol | undefined): string;
  /** Throws for a target that cannot be called. */
  check(target: string, trunk: Trunk | undefined): unknown;
  /** The target without its secrets, since a URL often carries a token. */
  shown(target: string): string;
  open(settings: LineSettings, network: Network, say: (note: string) => void): Promise<Dialler | ChatEndpoint>;
}

export const LINES = {
  websocket: {
    fits: (target) => /^wss?:/i.test(target),
    name: (protocol = "voice_ws") => protocol,
    check: parseWebSocketUrl,
    shown: shownUrl,
    open: async ({ target, protocol = "voice_ws", twilio }, { responseTimeoutMs = 10_000, ca }) =>
      new WebSocketDialler({ target, protocol, connectTimeoutMs: responseTimeoutMs, ca, twilio }),
  },
  chat: {
    fits: isChat,
    name: () => "chat",
    check: parseChatUrl,
    shown: (target) => (URL.canParse(target) ? shownUrl(new URL(target)) : target.replace(/(?<=:).*/s, "...")),
    open: async (settings, { ca }) => new ChatEndpoint({ ...settings, ca }),
  },
  sip: {
    fits: (target) => /^sips?:/i.test(target) || target === INBOUND || looksLikeNumber(target),
    name: () => "sip",
    check: checkSipTarget,
    shown: (target) => target,
    async open(settings, network, say) {
      const phone = await SipPhone.startFor(settings, network, say);
      return settings.target === INBOUND ? new SipAnswerer(phone, settings, say) : new SipDialler(phone, settings);
    },
  },
} satisfies Record<string, LineKind>;

const findLine = (target: string): LineKind | undefined => Object.values(LINES).find(({ fits }) => fits(target));

export const shownTarget = (target: string): string => findLine(target)?.shown(target) ?? target;

export function lineFor(target: string): LineKind {
  const line = findLine(target);
  if (line) return line;
  throw new Error(
    `must be a SIP URI such as sip:agent@127.0.0.1:5060, a WebSocket URI, a phone number, a chat URL such as http://127.0.0.1:8000/v1, an agent file or ${INBOUND}`,
  );
}
