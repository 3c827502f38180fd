/** RTCP (RFC 3550 6): our reports, and the round trip from the far end's. It owns no timer or socket. */
import { randomBytes } from "node:crypto";
import {
  ByePacket,
  CompoundPacket,
  ReceiverReportPacket,
  ReceptionReport,
  SdesChunk,
  SdesPacket,
  SenderReportPacket,
} from "rtp.js/packets";
import { epochMsAt } from "../clock.js";

const CNAME = 1;
const NTP_EPOCH_S = 2_208_988_800;
/** Reports give delays, and the middle of an NTP time, in these parts of a second. */
const UNITS_PER_S = 65_536;
const REMEMBERED_REPORTS = 8;

export interface Sending {
  packets: number;
  octets: number;
  /** The RTP clock's reading now. */
  timestamp: number;
}

export interface Reception {
  ssrc: number;
  expected: number;
  lost: number;
  /** With the count of wraps in its upper half. */
  highestSequence: number;
  jitterTicks: number;
}

const ntpMiddle = (report: SenderReportPacket) =>
  ((report.getNtpSeconds() << 16) | (report.getNtpFraction() >>> 16)) >>> 0;

export class RtcpSession {
  readonly #name = randomBytes(12).toString("base64");
  #ourReports: { id: number; atMs: number }[] = [];
  #theirReport: { ssrc: number; id: number; atMs: number } | undefined;
  #reported: Reception | undefined;
  #packetsReported = 0;
  #roundTrips = { count: 0, totalMs: 0 };

  constructor(private readonly ssrc: number) {}

  get roundTripMs(): number | null {
    const { count, totalMs } = this.#roundTrips;
    return count > 0 ? totalMs / count : null;
  }

  /** A sender report if we have sent since the last one, else a receiver report; then our name, and perhaps BYE. */
  report(atMs: number, sending: Sending, reception: Reception | undefined, leaving = false): Buffer {
    const report =
      sending.packets > this.#packetsReported ? this.#senderReport(atMs, sending) : new ReceiverReportPacket();
    this.#packetsReported = sending.packets;
    report.setSsrc(this.ssrc);
    if (reception) report.addReport(this.#receptionReport(atMs, reception));

    const chunk = new SdesChunk();
    chunk.setSsrc(this.ssrc);
    chunk.setItems([{ type: CNAME, text: this.#name }]);
    const description = new SdesPacket();
    description.addChunk(chunk);
    const bye = new ByePacket();
    bye.addSsrc(this.ssrc);

    const compound = new CompoundPacket();
    compound.setPackets(leaving ? [report, description, bye] : [report, description]);
    const view = compound.getView();
    return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  }

  /** Returns whether the datagram belongs to this call: it is from `theirSsrc`, or it reports on our stream. */
  receive(datagram: Uint8Array, atMs: number, theirSsrc: number | undefined): boolean {
    let packets: unknown[];
    try {
      packets = new CompoundPacket(new DataView(datagram.buffer, datagram.byteOffset, datagram.length)).getPackets();
    } catch {
      return false;
    }
    let belongs = false;
    for (const packet of packets) {
      if (!(packet instanceof SenderReportPacket || packet instanceof ReceiverReportPacket)) continue;
      const ssrc = packet.getSsrc();
      const onUs = packet.getReports().find((report) => report.getSsrc() === this.ssrc);
      if (!onUs && ssrc !== theirSsrc) continue;
      belongs = true;
      if (packet instanceof SenderReportPacket) this.#theirReport = { ssrc, id: ntpMiddle(packet), atMs };
      if (onUs) this.#timeRoundTrip(onUs, atMs);
    }
    return belongs;
  }

  #timeRoundTrip(report: ReceptionReport, atMs: number): void {
    const ours = this.#ourReports.find(({ id }) => id === report.getLastSRTimestamp());
    if (!ours) return;
    const roundTripMs = atMs - ours.atMs - (report.getDelaySinceLastSR() * 1000) / UNITS_PER_S;
    // Many peers count their delay in whole milliseconds. Further under zero than that, the report is wrong.
    if (roundTripMs < -2) return;
    this.#roundTrips.count++;
    this.#roundTrips.totalMs += Math.max(0, roundTripMs);
  }

  #senderReport(atMs: number, { packets, octets, timestamp }: Sending): SenderReportPacket {
    const seconds = epochMsAt(atMs) / 1000;
    const report = new SenderReportPacket();
    report.setNtpSeconds((Math.floor(seconds) + NTP_EPOCH_S) >>> 0);
    report.setNtpFraction(((seconds % 1) * 2 ** 32) >>> 0);
    report.setRtpTimestamp(timestamp);
    report.setPacketCount(packets);
    report.setOctetCount(octets >>> 0);
    this.#ourReports = [{ id: ntpMiddle(report), atMs }, ...this.#ourReports].slice(0, REMEMBERED_REPORTS);
    return report;
  }

  #receptionReport(atMs: number, reception: Reception): ReceptionReport {
    const before = this.#reported?.ssrc === reception.ssrc ? this.#reported : { expected: 0, lost: 0 };
    this.#reported = reception;
    const lostShare = (reception.lost - before.lost) / Math.max(1, reception.expected - before.expected);
    const report = new ReceptionReport();
    report.setSsrc(reception.ssrc);
    report.setFractionLost(Math.max(0, Math.min(255, Math.floor(lostShare * 256))));
    report.setTotalLost(reception.lost);
    report.setHighestSeqNumber(reception.highestSequence >>> 0);
    report.setJitter(Math.round(reception.jitterTicks));
    if (this.#theirReport?.ssrc === reception.ssrc) {
      report.setLastSRTimestamp(this.#theirReport.id);
      report.setDelaySinceLastSR(Math.round(((atMs - this.#theirReport.atMs) * UNITS_PER_S) / 1000));
    }
    return report;
  }
}
