import { FRAME_MS } from "../codecs/codecs.js";
import { DelayLine } from "../impairment/delay-line.js";
import { type PacketImpairment, packetImpairments } from "../impairment/impairments.js";
import { type Address, canonicalHost } from "../rtp/address.js";
import { Encryption } from "../rtp/encryption.js";
import { isRtcp, isRtp } from "../rtp/packet.js";
import type { Step } from "../rtp/playout.js";
import { RtpReceiver } from "../rtp/receiver.js";
import { RtpSender } from "../rtp/sender.js";
import { isStun } from "../sockets/stun.js";
import type { Wire } from "../sockets/wire.js";
import { CallAudio } from "./call-audio.js";
import type { PacedStream } from "./paced-streams.js";
import {
  isNowhere,
  type Route,
  type StreamEvent,
  type StreamReport,
  type StreamStatus,
  type WorkerStreamOptions,
} from "./protocol.js";
import { RtcpChannel } from "./rtcp-channel.js";

/** The first report goes early, so that a short call has a round trip too. */
const FIRST_REPORT_MS = 500;
const REPORT_INTERVAL_MS = 5000;

/** A packet that a bad line holds back. */
interface Delayed {
  packet: Buffer | undefined;
  step: Step | undefined;
}

/** One call's media on a worker thread: joins its wire to a sender, a receiver and RTCP. */
export class RtpStream implements PacedStream {
  readonly audio: CallAudio;
  readonly #sender: RtpSender;
  readonly #receiver: RtpReceiver;
  readonly #rtcp: RtcpChannel;
  readonly #encryption: Encryption;
  /** Absent on a clean line. */
  readonly #nextImpairment: (() => PacketImpairment) | undefined;
  readonly #delayed: DelayLine<Delayed>;
  #isSending = false;
  #answeredAtMs = Infinity;
  #reportDueMs = Infinity;
  #sent = 0;

  constructor(
    private readonly wire: Wire,
    options: WorkerStreamOptions,
    emit: (event: StreamEvent) => void,
  ) {
    const { receive, encrypted = false, impairments = {}, tap } = options;
    const { loss, jitterMs, reorder, delayMs } = impairments;
    this.#nextImpairment = loss || jitterMs || reorder || delayMs ? packetImpairments(impairments) : undefined;
    this.#delayed = new DelayLine(wire, ({ packet, step }, dueMs) => this.#transmit(packet, step, dueMs));
    this.audio = new CallAudio(options, { originMs: wire.nowMs(), timesArrivals: wire.engine !== "kernel" }, emit);
    this.#sender = new RtpSender(this.audio, delayMs);
    const onAudio = tap ? (samples: Int16Array) => emit({ type: "audio", samples }) : undefined;
    this.#receiver = new RtpReceiver(this.audio.hearing, (press) => emit({ type: "key", press }), onAudio);
    this.#receiver.accept(receive);
    this.#encryption = new Encryption(encrypted, (packet, from, atMs) => this.#receiver.receive(packet, from, atMs));
    this.#rtcp = new RtcpChannel(wire, this.#sender, this.#receiver, this.#encryption);
    wire.rtp.onDatagram = (datagram, from, atMs) => this.#receive(datagram, from, atMs);
    wire.rtcp.onDatagram = (datagram, from, atMs) =>
      isRtcp(datagram) && this.#rtcp.receive(datagram, from, atMs, "rtcp");
  }

  /** The pacer asks for the packets. */
  start(route: Route, answeredAtMs: number): void {
    this.route(route);
    this.#answeredAtMs = answeredAtMs;
    this.#reportDueMs = this.wire.nowMs() + FIRST_REPORT_MS;
    this.audio.lateness.answered(answeredAtMs, this.wire.nowMs());
    this.audio.hearing.answered(answeredAtMs);
  }

  route(route: Route): void {
    this.#readBoth();
    this.#receiver.accept(route.receive);
    if (!isNowhere(route)) {
      this.#receiver.latch.name({ host: canonicalHost(route.host), port: route.port }, this.wire.nowMs());
    }
    this.#encryption.use(route.srtp);
    this.#sender.use(route.send);
    this.#rtcp.route(route);
    this.audio.hearing.hold(route.held ?? false);
    this.#isSending = route.sending && this.#sender.canSend;
  }

  tick(dueMs: number, skipped: number): void {
    if (skipped > 0) {
      this.#sender.skip(skipped);
      this.audio.lateness.packet(this.wire.nowMs() - dueMs + skipped * FRAME_MS);
    }
    if (this.#isSending) this.#sendFrame(dueMs);
    else this.#sender.skip(1);
  }

  /** RTCP is rare and is stamped like the rest, so its socket is read only when a report is to be made. */
  read(atMs: number): void {
    this.wire.rtp.read();
    this.#receiver.tick(atMs);
    if (atMs < this.#reportDueMs) return;
    this.#reportDueMs = atMs + REPORT_INTERVAL_MS * (0.5 + Math.random());
    this.wire.rtcp.read();
    this.#rtcp.report(false);
  }

  get status(): StreamStatus {
    this.#readBoth();
    return this.#status();
  }

  close(recordFromMs: number): StreamReport {
    this.#readBoth();
    this.audio.speaker.stop();
    for (const { item, dueMs } of this.#delayed.clear()) item.step?.playout.onWire(item.step, dueMs);
    this.#receiver.close();
    if (this.#answeredAtMs !== Infinity) this.#rtcp.report(true);
    this.closeSockets();
    const recording = this.audio.recording(recordFromMs, this.wire.nowMs());
    return { ...this.#status(), recording, ...(this.wire.log && { packetLog: this.wire.log }) };
  }

  closeSockets(): void {
    this.wire.rtp.close();
    this.wire.rtcp.close();
  }

  #status(): StreamStatus {
    const { undecryptable, replayed } = this.#encryption;
    return {
      engine: this.wire.engine,
      packets: { sent: this.#sent, ...this.#receiver.counts, undecryptable, replayed },
      firstPacketMs: this.audio.hearing.firstArrivalFrom(this.#answeredAtMs),
      lastPacketMs: this.#receiver.lastPacketMs,
      sendError: this.wire.rtp.sendError,
      source: this.#receiver.latch.source,
      quality: this.#receiver.quality(this.#rtcp.session.roundTripMs),
      ...this.audio.lateness.report,
    };
  }

  #readBoth(): void {
    this.wire.rtp.read();
    this.wire.rtcp.read();
  }

  #sendFrame(dueMs: number): void {
    const impairment = this.#nextImpairment?.();
    const dropped = impairment?.dropped ?? false;
    const step = this.audio.speaker.take();
    // Encrypted now, while packets are still in order.
    const built = this.#encryption.protect(this.#sender.next(step, dueMs, dropped));
    const packet = dropped ? undefined : built;
    if (!impairment?.delayMs) this.#transmit(packet, step, dueMs);
    else {
      const copies = { packet: packet && Buffer.from(packet), step: step && { ...step } };
      this.#delayed.add(copies, dueMs + impairment.delayMs);
    }
  }

  /** A packet that the line drops is timed as if it had left. */
  #transmit(packet: Buffer | undefined, step: Step | undefined, dueMs: number): void {
    const { target } = this.#receiver.latch;
    const atMs = this.wire.nowMs();
    if (target && packet) {
      this.wire.rtp.send(packet, target);
      this.#sent++;
    }
    this.audio.lateness.packet(atMs - dueMs);
    step?.playout.onWire(step, atMs);
  }

  #receive(datagram: Buffer, from: Address, atMs: number): void {
    if (isRtp(datagram)) this.#encryption.receive(datagram, from, atMs);
    else if (isRtcp(datagram)) this.#rtcp.receive(datagram, from, atMs, "rtp");
    // STUN and empty keep-alives (RFC 6263) are not damaged RTP.
    else if (datagram.length > 0 && !isStun(datagram)) this.#receiver.receive(datagram, from, atMs);
  }
}
