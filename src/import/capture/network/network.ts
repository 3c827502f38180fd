/** Takes frames apart, down to the SIP messages and RTP packets in them. Nothing in a frame can make it throw. */
import { isRtp } from "../../../../media/index.js";
import type { Frame } from "../file/format.js";
import { Fragments } from "./fragments.js";
import { parseIp } from "./ip.js";
import { ETHERNET, ipPacketIn, isKnownLink } from "./link.js";
import { TcpStreams } from "./tcp.js";
import type { Transit } from "./transit.js";

const PROTOCOL = { ipv4: 4, tcp: 6, udp: 17, ipv6: 41 };
const UDP_HEADER_BYTES = 8;
/** Cloud networks mirror traffic in VXLAN (RFC 7348). */
const VXLAN = { port: 4789, flags: 0x08, headerBytes: 8 };
const MAX_TUNNELS = 2;
const MAX_LINKS_NAMED = 8;

export interface NetworkListener {
  onSip(message: Transit): void;
  onRtp(packet: Transit): void;
}

export class Network {
  readonly unknownLinks = new Set<number>();
  readonly #fragments = new Fragments();
  readonly #tcp: TcpStreams;

  constructor(private readonly listener: NetworkListener) {
    this.#tcp = new TcpStreams((message) => listener.onSip(message));
  }

  add({ bytes, linkType, atMs }: Frame): void {
    if (isKnownLink(linkType)) this.#readIp(ipPacketIn(bytes, linkType), atMs, 0);
    else if (this.unknownLinks.size < MAX_LINKS_NAMED) this.unknownLinks.add(linkType);
  }

  tick(atMs: number): void {
    this.#tcp.tick(atMs);
  }

  #readIp(bytes: Buffer | undefined, atMs: number, tunnels: number): void {
    const part = bytes && tunnels <= MAX_TUNNELS ? parseIp(bytes) : undefined;
    const packet = part && this.#fragments.add(part, atMs);
    if (!packet || packet.payload.length < UDP_HEADER_BYTES) return;
    const { protocol, payload, isCut } = packet;
    const from = { host: packet.from, port: payload.readUInt16BE(0) };
    const to = { host: packet.to, port: payload.readUInt16BE(2) };
    if (protocol === PROTOCOL.ipv4 || protocol === PROTOCOL.ipv6) this.#readIp(payload, atMs, tunnels + 1);
    if (protocol === PROTOCOL.tcp) this.#tcp.add({ atMs, from, to, bytes: payload, isCut });
    if (protocol === PROTOCOL.udp) {
      this.#readUdp({ atMs, from, to, bytes: payload.subarray(UDP_HEADER_BYTES), isCut }, tunnels);
    }
  }

  #readUdp(datagram: Transit, tunnels: number): void {
    const { bytes, to, atMs } = datagram;
    if (isRtp(bytes)) this.listener.onRtp(datagram);
    else if (to.port === VXLAN.port && bytes[0] === VXLAN.flags) {
      this.#readIp(ipPacketIn(bytes.subarray(VXLAN.headerBytes), ETHERNET), atMs, tunnels + 1);
    } else if (/^[A-Z]{3}[ A-Z/]/.test(bytes.toString("latin1", 0, 4)) && bytes.includes("SIP/2.0")) {
      this.listener.onSip(datagram);
    }
  }
}
