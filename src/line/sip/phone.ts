/** This end of every SIP call: one signalling back end and the media threads, set up for the network. */

import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { findPublicAddress, MediaEngine, type MediaStream, telephoneEventsFor } from "../../../media/index.js";
import {
  type Credentials,
  escapeUser,
  formatHostPort,
  type LocalMedia,
  localAddressFor,
  localAddressTowards,
  resolveHost,
  type Signalling,
  startDrachtio,
  startUserAgent,
} from "../../../sip/index.js";
import { HarnessError, InputError, messageOf } from "../../input/errors.js";
import type { DialRequest } from "../line.js";
import { type AudioSettings, type Callee, type Network, sampleRateOf } from "./settings.js";
import { INBOUND } from "./target.js";
import type { Trunk } from "./trunk.js";

const EVERY_ADDRESS = ["0.0.0.0", "::"];

export interface OpenMedia {
  stream: MediaStream;
  local: LocalMedia;
}

export class SipPhone {
  /** Told of each message that could not be read. */
  readonly malformedListeners = new Set<(description: string) => void>();
  readonly #engine: MediaEngine;
  #registration: { close(): Promise<void> } | undefined;

  /** Listens on `sipHost`, or else on the address that routes to the URI `towards`, or else on loopback. */
  static async start(network: Network, towards?: string): Promise<SipPhone> {
    const host =
      network.sipHost ?? (towards ? await localAddressTowards(towards, network).catch(outsideAddress) : "127.0.0.1");
    const publicHost = await publicHostOf(network);
    let phone: SipPhone | undefined;
    const onMalformed = (description: string) => {
      for (const listener of phone?.malformedListeners ?? []) listener(description);
    };
    phone = new SipPhone(await startSignalling(network, { host, publicHost, onMalformed }), network, host, publicHost);
    return phone;
  }

  /** Also registers, if the callee's trunk asks for that. */
  static async startFor({ target, trunk, credentials }: Callee, network: Network, onFailure: (cause: string) => void) {
    const phone = await SipPhone.start(network, target === INBOUND ? trunk?.uri : target);
    try {
      if (trunk?.register) await phone.register(trunk, credentials, onFailure);
      return phone;
    } catch (error) {
      await phone.close();
      throw error;
    }
  }

  private constructor(
    readonly signalling: Signalling,
    private readonly network: Network,
    private readonly host: string,
    readonly publicHost: string | undefined,
  ) {
    this.#engine = new MediaEngine(network.mediaThreads);
  }

  /** Where others reach this phone. */
  uri(user: string): string {
    const { host, port } = this.signalling.address;
    return `sip:${user}@${formatHostPort({ host: this.publicHost ?? host, port })}`;
  }

  async register({ uri }: Trunk, credentials: Credentials | undefined, onFailure: (cause: string) => void) {
    if (!credentials) throw new InputError("trunk.register: needs a user and a password");
    const { user } = credentials;
    this.#registration = await this.signalling
      .register({ uri, user, credentials, onFailure })
      .catch((error: unknown) => {
        throw new HarnessError(`could not register ${escapeUser(user)} at ${uri}: ${messageOf(error)}`);
      });
  }

  async openMedia(
    call: AudioSettings & Pick<DialRequest, "impairments" | "unrecorded" | "listener"> & { farHost: string },
  ): Promise<OpenMedia> {
    const { codecs, srtp, dtmfMode, impairments, tap, unrecorded } = call;
    const { rtpPorts, stun, capture } = this.network;
    const host = EVERY_ADDRESS.includes(this.host)
      ? await localAddressFor(call.farHost).catch(outsideAddress)
      : this.host;
    const formats = [
      ...codecs.map(({ format }) => format),
      ...(dtmfMode === "tones" ? [] : telephoneEventsFor(codecs)),
    ];
    const stream = await this.#engine.open(
      {
        host,
        sampleRateHz: sampleRateOf(call),
        receive: formats,
        ports: rtpPorts,
        stun,
        capture: capture && !unrecorded,
        unrecorded,
        encrypted: srtp,
        impairments,
        tap,
      },
      call.listener,
    );
    const port = stream.publicAddress?.port ?? stream.port;
    return { stream, local: { host: this.publicHost ?? host, port, formats, srtp } };
  }

  async close(): Promise<void> {
    await this.#registration?.close();
    await Promise.all([this.signalling.close(), this.#engine.close()]);
  }
}

/** For a name that does not resolve, which is each call's failure, with a record that says so, and not the command's. */
function outsideAddress(): string {
  const addresses = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return addresses.find(({ internal, family }) => !internal && family === "IPv4")?.address ?? "127.0.0.1";
}

async function publicHostOf({ publicAddress, stun }: Network): Promise<string | undefined> {
  try {
    if (publicAddress) return isIP(publicAddress) ? publicAddress : await resolveHost(publicAddress);
    return stun && (await findPublicAddress(stun)).host;
  } catch (error) {
    throw new InputError(`${publicAddress ? "--public-address" : "--stun"}: ${messageOf(error)}`);
  }
}

async function startSignalling(
  { sipPort: port, proxy, ca, drachtio, responseTimeoutMs }: Network,
  own: { host: string; publicHost: string | undefined; onMalformed(description: string): void },
): Promise<Signalling> {
  if (drachtio) {
    return startDrachtio({ ...drachtio, proxy, responseTimeoutMs }).catch((error: unknown) => {
      throw new HarnessError(messageOf(error));
    });
  }
  return startUserAgent({ ...own, port, proxy, tls: { ca }, responseTimeoutMs }).catch((error: unknown) => {
    throw new InputError(messageOf(error));
  });
}
