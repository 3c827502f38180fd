import type { Socket } from "node:dgram";
import { nowMs } from "./clock.js";
import { Hearing } from "./hearing.js";
import type { Paced } from "./pacer.js";
import type { Route, StreamEvent, StreamOptions, StreamReport, StreamStatus } from "./protocol.js";
import { RtpReceiver } from "./rtp-receiver.js";
import { RtpSender } from "./rtp-sender.js";
import { Track } from "./track.js";

/** One call's media on a worker thread: joins its socket to a sender and a receiver. */
export class RtpStream implements Paced {
  readonly sender: RtpSender;
  readonly #receiver: RtpReceiver;
  readonly #hearing: Hearing;
  readonly #sentTrack: Track;
  #route: Route | undefined;
  #answeredAtMs = Infinity;
  #sent = 0;
  #sendError: string | undefined;

  constructor(
    private readonly socket: Socket,
    { sampleRateHz, receive }: StreamOptions,
    emit: (event: StreamEvent) => void,
  ) {
    const originMs = nowMs();
    this.#sentTrack = new Track(sampleRateHz, originMs);
    this.sender = new RtpSender(this.#sentTrack);
    this.#hearing = new Hearing(new Track(sampleRateHz, originMs), {
      onAudible: () => emit({ type: "audible" }),
      onQuiet: (sounds) => emit({ type: "quiet", sounds }),
    });
    this.#receiver = new RtpReceiver(this.#hearing, (press) => emit({ type: "key", press }));
    this.#receiver.accept(receive);
    socket.on("message", (datagram) => this.#receiver.receive(datagram, nowMs()));
    socket.on("error", this.#noteError);
  }

  answered(atMs: number): void {
    this.#answeredAtMs = atMs;
    this.#hearing.answered(atMs);
  }

  route(route: Route): void {
    this.#route = route;
    this.sender.use(route.send);
    this.#receiver.accept(route.receive);
  }

  tick(skipped: number): void {
    const atMs = nowMs();
    const route = this.#route;
    this.sender.skip(route?.sending ? skipped : skipped + 1);
    const packet = route?.sending && this.sender.next(atMs);
    if (packet) {
      this.socket.send(packet, route.port, route.host, this.#noteError);
      this.#sent++;
    }
    this.#receiver.tick(atMs);
  }

  get status(): StreamStatus {
    return {
      packets: { sent: this.#sent, ...this.#receiver.counts },
      firstPacketMs: this.#hearing.firstArrivalFrom(this.#answeredAtMs),
      lastPacketMs: this.#receiver.lastPacketMs,
      sendError: this.#sendError,
    };
  }

  close(recordFromMs: number): StreamReport {
    this.socket.close();
    this.sender.stop();
    this.#receiver.close();
    const heard = this.#hearing.track;
    const from = heard.positionAt(recordFromMs);
    const to = Math.max(heard.positionAt(nowMs()), heard.end, this.#sentTrack.end);
    const recording = { sent: this.#sentTrack.copy(from, to), received: heard.copy(from, to) };
    return { ...this.status, recording: { ...recording, sampleRateHz: heard.sampleRateHz } };
  }

  readonly #noteError = (error: Error | null): void => {
    if (error) this.#sendError = error.message;
  };
}
