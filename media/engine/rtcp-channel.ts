import { type Address, sameAddress } from "../rtp/address.js";
import type { Encryption } from "../rtp/encryption.js";
import type { RtpReceiver } from "../rtp/receiver.js";
import { RtcpSession } from "../rtp/rtcp.js";
import type { RtpSender } from "../rtp/sender.js";
import type { Channel, Wire } from "../sockets/wire.js";
import { isNowhere, type Route } from "./protocol.js";

/** A stream's RTCP on the wire: where its reports go, and which of the far end's are heeded. */
export class RtcpChannel {
  readonly session: RtcpSession;
  #route: Route | undefined;
  /** Where the far end's RTCP came from, which behind a NAT is the only way back. */
  #reporter: { address: Address; channel: Channel } | undefined;

  constructor(
    private readonly wire: Wire,
    private readonly sender: RtpSender,
    private readonly receiver: RtpReceiver,
    private readonly encryption: Encryption,
  ) {
    this.session = new RtcpSession(sender.ssrc);
  }

  route(route: Route): void {
    if (!sameAddress(route, this.#route)) this.#reporter = undefined;
    this.#route = route;
  }

  receive(datagram: Buffer, from: Address, atMs: number, channel: Channel): void {
    const report = this.encryption.unprotectRtcp(datagram);
    if (report && this.session.receive(report, atMs, this.receiver.reception?.ssrc)) {
      this.#reporter = { address: from, channel };
    }
  }

  report(leaving: boolean): void {
    const route = this.#route;
    const { target } = this.receiver.latch;
    if (!route || !target || isNowhere(route)) return;
    const { address, channel } =
      route.rtcp === "mux"
        ? { address: target, channel: "rtp" as const }
        : (this.#reporter ?? {
            address: { host: route.rtcp?.host ?? route.host, port: route.rtcp?.port ?? route.port + 1 },
            channel: "rtcp" as const,
          });
    const atMs = this.wire.nowMs();
    const report = this.session.report(atMs, this.sender.sendingAt(atMs), this.receiver.reception, leaving);
    this.wire[channel].send(this.encryption.protectRtcp(report), address);
  }
}
