/** The options that say how calls reach the network and the agent. */
import { X509Certificate } from "node:crypto";
import { requireCodec } from "../../../media/index.js";
import { InputError } from "../../input/errors.js";
import { readBy } from "../../input/fields.js";
import { readText } from "../../input/read-file.js";
import { callerId } from "../../line/phone-number.js";
import { DTMF_MODES, type Network } from "../../line/sip/settings.js";
import { sipUser, trunkUri } from "../../line/sip/trunk.js";
import { WEBSOCKET_PROTOCOLS } from "../../line/websocket/framing.js";
import type { LineChoices } from "../route.js";
import { type Configured, SETTINGS } from "./config.js";
import { bySchema, listOf, oneOf, seconds } from "./readers.js";
import { flag, option, under, type Values } from "./table.js";

export const NETWORK_OPTIONS = under("This end of the network:", {
  sipHost: option("address", "the local address for SIP and RTP", bySchema(SETTINGS.sipHost)),
  sipPort: option("n", "the local SIP port (default: a free one)", bySchema(SETTINGS.sipPort)),
  rtpPorts: option("min-max", "the local RTP ports (default: free ones)", bySchema(SETTINGS.rtpPorts)),
  publicAddress: option("address", "the address to give the far end, behind NAT", bySchema(SETTINGS.publicAddress)),
  stun: option("host[:port]", "find the public address through this STUN server", bySchema(SETTINGS.stun)),
  drachtio: option("host[:port]", "signal through this drachtio-server", bySchema(SETTINGS.drachtio)),
});

const codecs = listOf(bySchema(readBy(requireCodec)));

export const LINE_OPTIONS = {
  ...NETWORK_OPTIONS,
  ...under("The line:", {
    trunk: option("uri", "dial phone numbers through this trunk, telnyx or twilio:NAME", bySchema(readBy(trunkUri))),
    sipUser: option("name", "answer challenges as this user, with DIALBENCH_SIP_PASSWORD", bySchema(readBy(sipUser))),
    from: option("number", "the caller's number; several with commas", listOf(bySchema(readBy(callerId)))),
    country: option("code", "the country of national phone numbers", bySchema(SETTINGS.country)),
    proxy: option("uri", "send all SIP through this outbound proxy", bySchema(SETTINGS.proxy)),
    ca: option("file", "trust these certificates for TLS"),
    codec: option("name", "offer only PCMU, PCMA, G722 or opus; several with commas", codecs),
    srtp: flag("encrypt the audio, or fail"),
    dtmfMode: option("mode", `how keys are sent: ${DTMF_MODES.join(", ")}`, oneOf(DTMF_MODES)),
    followRedirects: flag("follow a 3xx to its new address"),
    line: option("protocol", `what a WebSocket speaks: ${WEBSOCKET_PROTOCOLS.join(", ")}`, oneOf(WEBSOCKET_PROTOCOLS)),
    pcap: flag("write each call's packets to call.pcap"),
  }),
  ...under("Waiting, in seconds:", {
    connectTimeout: option("seconds", "for any response to the INVITE", seconds(0.1), 10),
    ringTimeout: option("seconds", "for the answer", seconds(0.1), 45),
  }),
};

export type LineOptions = Values<typeof LINE_OPTIONS>;

export function choicesIn(options: Configured<LineOptions>): LineChoices {
  const { sharedTrunk, trunk, codec, ringTimeout } = options;
  return { ...options, trunk: sharedTrunk, trunkUri: trunk, codecs: codec, ringTimeoutMs: ringTimeout * 1000 };
}

export async function networkIn(options: Partial<LineOptions>): Promise<Network> {
  const { sipHost, sipPort, publicAddress, stun, rtpPorts, proxy, ca, drachtio, pcap, connectTimeout } = options;
  const secret = process.env.DIALBENCH_DRACHTIO_SECRET ?? "";
  if (drachtio && !secret) throw new InputError("--drachtio: set DIALBENCH_DRACHTIO_SECRET to the server's secret");
  return {
    ...{ sipHost, sipPort, publicAddress, stun, rtpPorts, proxy },
    ca: ca === undefined ? undefined : await readCertificates(ca),
    drachtio: drachtio && { ...drachtio, secret },
    responseTimeoutMs: connectTimeout && connectTimeout * 1000,
    capture: pcap,
  };
}

async function readCertificates(path: string): Promise<string> {
  const pem = await readText(path, `--ca ${path}`);
  try {
    new X509Certificate(pem);
  } catch {
    throw new InputError(`--ca ${path}: holds no certificate in PEM form`);
  }
  return pem;
}
