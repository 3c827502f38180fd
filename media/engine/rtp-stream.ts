import { FRAME_MS } from "../codecs/codecs.js";
import { Hearing } from "../hearing/hearing.js";
import { Track } from "../hearing/track.js";
import { DelayLine } from "../impairment/delay-line.js";
import { type PacketImpairment, packetImpairments } from "../impairment/impairments.js";
import { type Address, canonicalHost, sameAddress } from "../rtp/address.js";
import { Encryption } from "../rtp/encryption.js";
import { isRtcp, isRtp } from "../rtp/packet.js";
import { RtpReceiver } from "../rtp/receiver.js";
import { RtcpSession } from "../rtp/rtcp.js";
import { type Outgoing, RtpSender } from "../rtp/sender.js";
import { Speaker } from "../rtp/speaker.js";
import { isStun } from "../rtp/stun.js";
import type { Channel, Wire } from "../rtp/wire.js";
import { Lateness } from "./lateness.js";
import type { Paced } from "./pacer.js";
import type { Route, StreamEvent, StreamReport, StreamStatus, WorkerStreamOptions } from "./protocol.js";

/** The first report goes early, so that a short call has a round trip too. */
const FIRST_REPORT_MS = 500;
const REPORT_INTERVAL_MS = 5000;
const UNIMPAIRED: PacketImpairment = { dropped: false, delayMs: 0 };

/** One call's media on a worker thread: joins its wire to a sender, a receiver and RTCP. */
export class RtpStream implements Paced {
  readonly speaker: Speaker;
  readonly lateness = new Lateness();
  readonly #sender: RtpSender;
  readonly #receiver: RtpReceiver;
  readonly #rtcp: RtcpSession;
  readonly #encryption: Encryption;
  readonly #hearing: Hearing;
  readonly #sentTrack: Track;
  readonly #unrecorded: boolean;
  readonly #nextImpairment: () => PacketImpairment;
  readonly #delayed: DelayLine<Outgoing & PacketImpairment>;
  #route: Route | undefined;
  /** Where the far end's RTCP came from, which behind a NAT is the only way back. */
  #reporter: { address: Address; channel: Channel } | undefined;
  #answeredAtMs = Infinity;
  #reportDueMs = Infinity;
  #sent = 0;

  constructor(
    private readonly wire: Wire,
    { sampleRateHz, receive, encrypted = false, impairments = {}, background, tap, unrecorded }: WorkerStreamOptions,
    emit: (event: StreamEvent) => void,
  ) {
    const originMs = wire.nowMs();
    const { loss, jitterMs, reorder, delayMs } = impairments;
    this.#nextImpairment = loss || jitterMs || reorder || delayMs ? packetImpairments(impairments) : () => UNIMPAIRED;
    this.#delayed = new DelayLine(wire, (outgoing, dueMs) => this.#transmit(outgoing, outgoing.dropped, dueMs));
    this.#sentTrack = new Track(sampleRateHz, originMs);
    this.#unrecorded = unrecorded ?? false;
    if (unrecorded) this.#sentTrack.forget(Infinity);
    this.speaker = new Speaker(sampleRateHz, background);
    this.#sender = new RtpSender(this.#sentTrack, this.speaker, delayMs);
    this.#rtcp = new RtcpSession(this.#sender.ssrc);
    this.#hearing = new Hearing(
      new Track(sampleRateHz, originMs),
      {
        onAudible: (atMs) => emit({ type: "audible", atMs }),
        onQuiet: (sounds) => emit({ type: "quiet", sounds }),
      },
      unrecorded,
    );
    const onAudio = tap ? (samples: Int16Array) => emit({ type: "audio", samples }) : undefined;
    this.#receiver = new RtpReceiver(this.#hearing, (press) => emit({ type: "key", press }), onAudio);
    this.#receiver.accept(receive);
    this.#encryption = new Encryption(encrypted, (packet, from, atMs) => this.#receiver.receive(packet, from, atMs));
    wire.listen((datagram, from, atMs, channel) => this.#receive(datagram, from, atMs, channel));
  }

  /** Sends the first packet. The pacer asks for the rest. */
  start(route: Route, answeredAtMs: number): void {
    this.route(route);
    this.#answeredAtMs = answeredAtMs;
    this.#reportDueMs = this.wire.nowMs() + FIRST_REPORT_MS;
    this.lateness.answered(answeredAtMs);
    this.#hearing.answered(answeredAtMs);
    this.tick(this.wire.nowMs(), 0);
  }

  route(route: Route): void {
    this.#receiver.accept(route.receive);
    if (!isNowhere(route)) {
      this.#receiver.latch.name({ host: canonicalHost(route.host), port: route.port }, this.wire.nowMs());
    }
    this.#encryption.use(route.srtp);
    this.#sender.use(route.send);
    this.#hearing.hold(route.held ?? false);
    if (!sameAddress(route, this.#route)) this.#reporter = undefined;
    this.#route = route;
  }

  tick(dueMs: number, skipped: number): void {
    const atMs = this.wire.nowMs();
    if (skipped > 0) {
      this.#sender.skip(skipped);
      this.lateness.packet(atMs - dueMs + skipped * FRAME_MS);
    }
    if (this.#route?.sending) this.#sendFrame(dueMs);
    else this.#sender.skip(1);
    if (atMs >= this.#reportDueMs) this.#report(false);
    // After a stall, packets may be waiting unread: by the time that was due, none seems missing for that reason.
    this.#receiver.tick(dueMs);
  }

  get status(): StreamStatus {
    return {
      packets: { sent: this.#sent, ...this.#receiver.counts, undecryptable: this.#encryption.undecryptable },
      firstPacketMs: this.#hearing.firstArrivalFrom(this.#answeredAtMs),
      lastPacketMs: this.#receiver.lastPacketMs,
      sendError: this.wire.sendError,
      source: this.#receiver.latch.source,
      quality: this.#receiver.quality(this.#rtcp.roundTripMs),
      pacingErrorMs: this.lateness.summary,
    };
  }

  close(recordFromMs: number): StreamReport {
    this.speaker.stop();
    for (const { item, dueMs } of this.#delayed.clear()) item.onWire?.(dueMs);
    this.#receiver.close();
    if (this.#answeredAtMs !== Infinity) this.#report(true);
    this.wire.close();
    const heard = this.#hearing.track;
    const from = heard.positionAt(recordFromMs);
    const to = this.#unrecorded ? from : Math.max(heard.positionAt(this.wire.nowMs()), heard.end, this.#sentTrack.end);
    const { sampleRateHz } = heard;
    const recording = { sent: this.#sentTrack.copy(from, to), received: heard.copy(from, to), sampleRateHz };
    return { ...this.status, recording, ...(this.wire.log && { packetLog: this.wire.log }) };
  }

  #sendFrame(dueMs: number): void {
    const impairment = this.#nextImpairment();
    const outgoing = this.#sender.next(dueMs, impairment.dropped);
    if (!outgoing) return;
    // Encrypted now, while packets are still in order.
    outgoing.packet = this.#encryption.protect(outgoing.packet);
    if (impairment.delayMs > 0) this.#delayed.add({ ...outgoing, ...impairment }, dueMs + impairment.delayMs);
    else this.#transmit(outgoing, impairment.dropped, dueMs);
  }

  #transmit({ packet, onWire }: Outgoing, dropped: boolean, dueMs: number): void {
    const { target } = this.#receiver.latch;
    const atMs = this.wire.nowMs();
    if (target && !dropped) {
      this.wire.send(packet, target, "rtp");
      this.#sent++;
    }
    this.lateness.packet(atMs - dueMs);
    onWire?.(atMs);
  }

  #report(leaving: boolean): void {
    const atMs = this.wire.nowMs();
    this.#reportDueMs = atMs + REPORT_INTERVAL_MS * (0.5 + Math.random());
    const route = this.#route;
    const { target } = this.#receiver.latch;
    if (!route || !target || isNowhere(route)) return;
    const { address, channel } =
      route.rtcp === "mux"
        ? { address: target, channel: "rtp" as const }
        : (this.#reporter ?? {
            address: { host: route.rtcp?.host ?? route.host, port: route.rtcp?.port ?? route.port + 1 },
            channel: "rtcp" as const,
          });
    const report = this.#rtcp.report(atMs, this.#sender.sending, this.#receiver.reception, leaving);
    this.wire.send(this.#encryption.protectRtcp(report), address, channel);
  }

  #receive(datagram: Buffer, from: Address, atMs: number, channel: Channel): void {
    if (isRtcp(datagram)) {
      const report = this.#encryption.unprotectRtcp(datagram);
      if (report && this.#rtcp.receive(report, atMs, this.#receiver.reception?.ssrc)) {
        this.#reporter = { address: from, channel };
      }
    } else if (channel === "rtp") {
      // STUN and empty keep-alives (RFC 6263) are not damaged RTP.
      if (isRtp(datagram)) this.#encryption.receive(datagram, from, atMs);
      else if (datagram.length > 0 && !isStun(datagram)) this.#receiver.receive(datagram, from, atMs);
    }
  }
}

/** The old way to ask for a hold (RFC 3264 8.4). */
function isNowhere({ host, port }: Address): boolean {
  return port === 0 || host === "0.0.0.0" || host === "::";
}
