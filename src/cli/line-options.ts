/** The options that say how calls reach the network and the agent. */
import { X509Certificate } from "node:crypto";
import { type Command, Option } from "commander";
import { type Codec, requireCodec } from "../../media/index.js";
import { InputError, messageOf } from "../input/errors.js";
import { readBy, text } from "../input/fields.js";
import { readText } from "../input/read-file.js";
import { callerId } from "../line/phone-number.js";
import { DTMF_MODES, type Network } from "../line/sip/settings.js";
import { trunkUri } from "../line/sip/trunk.js";
import { WEBSOCKET_PROTOCOLS } from "../line/websocket/framing.js";
import { type Configured, SETTINGS, type Settings } from "../run/options/config.js";
import type { LineChoices } from "../run/route.js";
import { bySchema, listOf, seconds } from "./options.js";

export interface LineOptions
  extends Settings,
    Pick<LineChoices, "srtp" | "dtmfMode" | "followRedirects" | "line" | "sipUser"> {
  trunk?: string;
  codec?: Codec[];
  from?: string[];
  pcap?: boolean;
  connectTimeout: number;
  ringTimeout: number;
}

export function withNetworkOptions(command: Command): Command {
  return command
    .optionsGroup("This end of the network:")
    .option("--sip-host <address>", "the local address for SIP and RTP", bySchema(SETTINGS.sipHost))
    .option("--sip-port <n>", "the local SIP port (default: a free one)", bySchema(SETTINGS.sipPort))
    .option("--rtp-ports <min-max>", "the local RTP ports (default: free ones)", bySchema(SETTINGS.rtpPorts))
    .option(
      "--public-address <address>",
      "the address to give the far end, behind NAT",
      bySchema(SETTINGS.publicAddress),
    )
    .option("--stun <host[:port]>", "find the public address through this STUN server", bySchema(SETTINGS.stun))
    .option("--drachtio <host[:port]>", "signal through this drachtio-server", bySchema(SETTINGS.drachtio));
}

export function withLineOptions(command: Command): Command {
  return withNetworkOptions(command)
    .optionsGroup("The line:")
    .option("--trunk <uri>", "dial phone numbers through this trunk, telnyx or twilio:NAME", bySchema(readBy(trunkUri)))
    .option("--sip-user <name>", "answer challenges as this user, with DIALBENCH_SIP_PASSWORD", bySchema(text))
    .option("--from <number>", "the caller's number; several with commas", listOf(bySchema(readBy(callerId))))
    .option("--country <code>", "the country of national phone numbers", bySchema(SETTINGS.country))
    .option("--proxy <uri>", "send all SIP through this outbound proxy", bySchema(SETTINGS.proxy))
    .option("--ca <file>", "trust these certificates for TLS")
    .option(
      "--codec <name>",
      "offer only PCMU, PCMA, G722 or opus; several with commas",
      listOf(bySchema(readBy(requireCodec))),
    )
    .option("--srtp", "encrypt the audio, or fail")
    .addOption(new Option("--dtmf-mode <mode>", "how keys are sent").choices(DTMF_MODES))
    .option("--follow-redirects", "follow a 3xx to its new address")
    .addOption(new Option("--line <protocol>", "what a WebSocket target speaks").choices(WEBSOCKET_PROTOCOLS))
    .option("--pcap", "write each call's packets to call.pcap")
    .optionsGroup("Waiting, in seconds:")
    .option("--connect-timeout <seconds>", "for any response to the INVITE", seconds(0.1), 10)
    .option("--ring-timeout <seconds>", "for the answer", seconds(0.1), 45);
}

export function choicesIn(options: Configured<LineOptions>): LineChoices {
  const { sharedTrunk, trunk, codec, ringTimeout } = options;
  return { ...options, trunk: sharedTrunk, trunkUri: trunk, codecs: codec, ringTimeoutMs: ringTimeout * 1000 };
}

export async function networkIn(
  options: Settings & Partial<Pick<LineOptions, "pcap" | "connectTimeout">>,
): Promise<Network> {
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
  const pem = await readText(path).catch((error: unknown) => {
    throw new InputError(`--ca ${messageOf(error)}`);
  });
  try {
    new X509Certificate(pem);
  } catch {
    throw new InputError(`--ca ${path}: holds no certificate in PEM form`);
  }
  return pem;
}
