import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { findCodec } from "#media/codecs/codecs";
import { encodePcap } from "#media/rtp/pcap";
import { estimateMos } from "#media/rtp/quality";
import { silence } from "../support/audio.js";
import { needs, programs } from "../support/needs.js";
import { ELSEWHERE, FAR, headerOf, joined, packetsOf, VirtualCall } from "./far-end.js";
import { assertNear } from "./near.js";

const EPOCH_MS = 1_700_000_000_000;

function tshark(datagrams, ...options) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-pcap-"));
  try {
    const file = join(folder, "call.pcap");
    writeFileSync(file, encodePcap(datagrams, EPOCH_MS));
    const decodeAs = ["-d", "udp.port==4000,rtp", "-d", "udp.port==4001,rtcp"];
    return execFileSync("tshark", ["-n", "-r", file, ...decodeAs, ...options], { encoding: "utf8", stdio: "pipe" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const fields = (datagrams, names, ...options) =>
  tshark(datagrams, ...options, "-T", "fields", ...names.flatMap((name) => ["-e", name]))
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));

describe("Wireshark", needs(programs("tshark")), () => {
  test("finds the same loss and jitter in the same packets", () => {
    const lines = [
      ["PCMU", { loss: 0.05, burstMs: 80, jitterMs: 5 }],
      ["G722", { loss: 0.02, jitterMs: 20, delayMs: 50 }],
      ["PCMA", { loss: 0.01, jitterMs: 2, reorder: 0.03 }],
    ].map(([codec, impairments], index) => {
      const { ours, theirs } = joined({ impairments: { ...impairments, seed: index } });
      theirs.start({ codec });
      ours.start({ codec });
      const report = theirs.closeAt(20_000);
      const from = { ...ELSEWHERE, port: 5000 + 2 * index };
      return { report, from, datagrams: ours.sent.rtp.map((packet) => ({ ...packet, from })) };
    });
    const table = tshark(
      lines.flatMap(({ datagrams }) => datagrams),
      ...["-q", "-z", "rtp,streams"],
    );
    for (const { report, from } of lines) {
      const row = table.split("\n").find((line) => line.includes(` ${from.port} `));
      const [, packets, lost, rest] = row.match(/(\d+) +(-?\d+) \(.*%\)(.*)/);
      const [meanJitterMs, maxJitterMs] = rest
        .match(/[\d.]+/g)
        .slice(-2)
        .map(Number);
      assert.deepEqual([report.packets.received, report.packets.lost], [Number(packets), Number(lost)], row);
      assertNear(report.quality.loss, lost / (Number(packets) + Number(lost)), 1e-9, "loss");
      assertNear(report.quality.jitterMs, meanJitterMs, 0.02, "mean jitter");
      assertNear(report.quality.maxJitterMs, maxJitterMs, 0.02, "greatest jitter");
    }
  });

  test("reads our reports: the sender's, the receiver's on hold, our name and BYE", () => {
    const packets = packetsOf(silence(480), { sequence: 65_530 });
    const call = new VirtualCall().start().feed(packets.filter((_, n) => n !== 3 && n !== 4));
    call.time.runTo(500);
    call.reroute({ sending: false });
    call.closeAt(1000);
    const names = [
      "pt",
      "sender.packetcount",
      "timestamp.rtp",
      "ssrc.fraction",
      "ssrc.cum_nr",
      "ssrc.ext_high",
      "length_check",
    ];
    const datagrams = call.sent.rtcp.map((packet) => ({ ...packet, from: ELSEWHERE }));
    assert.deepEqual(
      fields(
        datagrams,
        names.map((name) => `rtcp.${name}`),
      ),
      [
        ["200,202", "26", String(headerOf(call.sent.rtp[25]).timestamp), "21", "2", "65553", "1"],
        ["201,202,203", "", "", "0", "2", "65553", "1"],
      ],
    );
  });

  test("reads a capture of IPv4 and IPv6 in order of time, with good checksums", () => {
    const bytes = Buffer.from("odd");
    const datagrams = [
      { atMs: 20.25, from: { host: "2001:DB8::0:1", port: 1 }, to: { host: "::ffff:192.0.2.9", port: 2 }, bytes },
      { atMs: -1.5, from: { host: "192.0.2.255", port: 65_535 }, to: { ...FAR, port: 2 }, bytes },
    ];
    const names = [
      "frame.time_epoch",
      "ip.src",
      "ipv6.src",
      "ipv6.dst",
      "ip.checksum.status",
      "udp.checksum.status",
      "udp.payload",
    ];
    assert.deepEqual(fields(datagrams, names, "-o", "udp.check_checksum:TRUE", "-o", "ip.check_checksum:TRUE"), [
      ["1699999999.998500000", "192.0.2.255", "", "", "1", "1", "6f6464"],
      ["1700000000.020250000", "", "2001:db8::1", "::ffff:192.0.2.9", "", "1", "6f6464"],
    ]);
  });
});

describe("RTCP", () => {
  for (const rtcp of [undefined, "mux"]) {
    test(`gives the round trip${rtcp ? " on the RTP port" : ""}`, () => {
      const { ours, theirs } = joined({}, {}, 40);
      theirs.start({ rtcp });
      const { quality, packets } = ours.start({ rtcp }).closeAt(10_000);
      assertNear(quality.roundTripMs, 80, 0.05);
      assert.deepEqual([packets.malformed, packets.discarded, ours.sent.rtcp.length > 0], [0, 0, !rtcp]);
    });
  }

  test("goes where the SDP says, until the far end's own reports come from elsewhere", () => {
    const named = { host: "192.0.2.5", port: 777 };
    const call = new VirtualCall().start({ rtcp: named }).feed(packetsOf(silence(100), { ssrc: 7 }));
    const reportFrom = (ssrc) => Buffer.of(0x80, 201, 0, 1, 0, 0, 0, ssrc);
    call.feed([{ atMs: 200, bytes: reportFrom(8) }], ELSEWHERE, "rtcp");
    call.feed([{ atMs: 700, bytes: reportFrom(7) }], ELSEWHERE, "rtcp").closeAt(1000);
    assert.deepEqual(
      call.sent.rtcp.map(({ to }) => to),
      [named, ELSEWHERE],
    );
  });
});

test("the MOS follows G.107", () => {
  const mos = (line) =>
    estimateMos(findCodec("PCMU"), { missed: 0, meanBurst: 0, jitterMs: 0, roundTripMs: 0, ...line });
  assertNear(mos({}), 4.41, 0.005);
  // Worked by hand. Ie,eff is 95 * 5 / (5 + 25.1) = 15.8, and with a burst ratio of 3.8 it is 18.0.
  assertNear(mos({ missed: 0.05, meanBurst: 1 }), 3.92, 0.005);
  assertNear(mos({ missed: 0.05, meanBurst: 4 }), 3.83, 0.005);
  // 400 ms from mouth to ear costs 24.1.
  assertNear(mos({ roundTripMs: 720 }), 3.56, 0.005);
  assert.equal(mos({ missed: 0.99, meanBurst: 200, roundTripMs: 5000 }), 1);
});
