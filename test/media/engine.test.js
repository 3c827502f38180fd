import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "#media/clock";
import { CODECS } from "#media/codecs/codecs";
import { MediaEngine } from "#media/engine/engine";
import { bindSocketPair } from "#media/sockets/port-pair";
import { findPublicAddress } from "#media/sockets/stun";
import { chooseEngine, ENGINES } from "#media/sockets/udp-socket";
import { rmsOf, tone, voice } from "../support/audio.js";
import { needs, programs } from "../support/needs.js";
import { formatsOf, packetsOf, rtp } from "./far-end.js";

const host = "127.0.0.1";
const IPV6 = {
  skip:
    !Object.values(networkInterfaces())
      .flat()
      .some(({ address }) => address === "::1") && "no IPv6",
};
const routeTo = ({ port }, codec = "PCMU") => ({
  host,
  port,
  send: formatsOf(codec),
  receive: formatsOf(codec),
  sending: true,
});

async function freePortPair() {
  const sockets = await bindSocketPair(ENGINES.dgram, host);
  sockets.rtp.close();
  sockets.rtcp.close();
  await sleep(1);
  return sockets.rtp.local.port;
}

async function plainSocket(t) {
  const socket = createSocket("udp4");
  t.after(() => socket.close());
  await once(socket.bind(0, host), "listening");
  return socket;
}

async function until(stream, isDone) {
  while (!isDone(await stream.status())) await sleep(10);
}

for (const name of Object.keys(ENGINES)) {
  describe(`the ${name} engine`, { skip: name === "kernel" && chooseEngine().reason }, () => {
    const engine = new MediaEngine(2, 1, name);
    after(() => engine.close());
    const open = (options, listener = () => {}) =>
      engine.open({ host, sampleRateHz: 8000, receive: formatsOf("PCMU"), ...options }, listener);

    test("two streams on two threads hear each other's speech and keys, and one is captured", async () => {
      const codec = CODECS.at(-1).format.name;
      const events = [];
      const zeroMs = nowMs();
      const ours = await open({ capture: true });
      const theirs = await open({ sampleRateHz: 16_000 }, (event) => events.push(event));
      await theirs.start(routeTo(ours, codec), nowMs());
      await ours.start(routeTo(theirs, codec), nowMs());
      const played = await ours.play(voice(600));
      await ours.press("42");
      const report = await ours.close(zeroMs);
      while ((await theirs.status()).packets.received < report.packets.sent) await sleep(20);
      const heard = await theirs.close(zeroMs);

      assert.equal(played.cutOff, false);
      assert.ok(events.some((event) => event.sounds?.some(({ kind }) => kind === "speech")));
      assert.equal(events.map((event) => event.press?.key ?? "").join(""), "42");
      assert.deepEqual([heard.source, heard.quality.loss, heard.packetLog], [{ host, port: ours.port }, 0, undefined]);
      assert.equal(report.recording.sent.length, report.recording.received.length);
      const loggedTo = (port) => report.packetLog.filter(({ to }) => to.port === port).length;
      assert.deepEqual([loggedTo(theirs.port), loggedTo(ours.port)], [report.packets.sent, report.packets.received]);
      assert.ok(loggedTo(theirs.port + 1) >= 2);
      assert.equal(await ours.close(zeroMs), report);
      await assert.rejects(ours.status(), /closed/);
    });

    test("IPv6 carries SRTP both ways, and RTCP gives a round trip", IPV6, async () => {
      const ends = await Promise.all([1, 2].map(() => open({ host: "::1", encrypted: true })));
      const keys = [1, 2].map((fill) => new Uint8Array(30).fill(fill));
      for (const [n, end] of ends.entries()) {
        const srtp = { suite: "AES_CM_128_HMAC_SHA1_80", sendKey: keys[n], receiveKey: keys[1 - n] };
        await end.start({ ...routeTo(ends[1 - n]), host: "0:0::1", srtp }, nowMs());
      }
      await sleep(700);
      await until(ends[0], ({ packets }) => packets.received > 40);
      await ends[1].close(nowMs());
      await until(ends[0], ({ quality }) => quality.roundTripMs !== null);
      const { source, packets, sendError, engine } = await ends[0].close(nowMs());
      assert.deepEqual([source, sendError, engine], [{ host: "::1", port: ends[1].port }, undefined, name]);
      assert.deepEqual([packets.undecryptable, packets.replayed, packets.lost], [0, 0, 0]);
    });

    test("audio from an address that the SDP did not name is heard whole, and answered there", async (t) => {
      const [named, real, stream] = await Promise.all([plainSocket(t), plainSocket(t), open()]);
      const zeroMs = nowMs();
      await stream.start(routeTo(named.address()), zeroMs);
      // More than one read takes, and then one far larger than the rest.
      const packets = packetsOf(voice(1000)).map(({ bytes }) => bytes);
      packets.push(rtp({ sequence: 150, timestamp: 13_000, payload: Buffer.alloc(9000, 0x90) }));
      for (const bytes of packets) real.send(bytes, stream.port, host);
      await once(real, "message");
      await until(stream, ({ packets }) => packets.received === 51);
      const { source, packets: counts, recording } = await stream.close(zeroMs);
      assert.deepEqual([source, counts.discarded, counts.lost], [{ host, port: real.address().port }, 0, 0]);
      const decode = CODECS[0].createDecoder();
      const due = Buffer.concat(packets.map((bytes) => Buffer.from(decode(bytes.subarray(12)).buffer)));
      assert.ok(Buffer.from(recording.received.buffer).includes(due));
    });

    test("a bad line loses and delays packets, and an address that cannot be sent to is named", async () => {
      const [sink, stream] = [await open(), await open({ impairments: { seed: 1, loss: 0.3, jitterMs: 5 } })];
      await sink.start({ ...routeTo(stream), host: "::1" }, nowMs());
      await stream.start(routeTo(sink), nowMs());
      await stream.play(voice(800));
      const { sent } = (await stream.close(nowMs())).packets;
      await until(sink, ({ packets }) => packets.received === sent);
      assert.ok((await sink.close(nowMs())).packets.lost > 3);

      const lost = await open();
      await lost.start({ ...routeTo(sink), host: "::1" }, nowMs());
      await until(lost, ({ sendError }) => sendError);
      assert.match((await lost.close(nowMs())).sendError, /^send E[A-Z]+ ::1:\d+$/);
    });

    test("noise and muffling reach what is sent", async () => {
      const zeroMs = nowMs();
      const sink = await open();
      const stream = await open({ impairments: { muffle: true, noise: { kind: "white", snrDb: 30 } } });
      await stream.start(routeTo(sink), nowMs());
      await stream.play(tone(200, 3000));
      const { sent } = (await stream.close(zeroMs)).recording;
      await sink.close(zeroMs);
      const level = rmsOf(sent.filter(Boolean));
      assert.ok(level > 90 && level < 200, `the level is ${level}`);
    });

    test("a port range is kept to, named when it is full, and free again after a call", async () => {
      const port = await freePortPair();
      const ports = { min: port - 1, max: port + 2 };
      const stream = await open({ ports });
      assert.equal(stream.port, port);
      await assert.rejects(
        open({ ports }),
        new RegExp(`no pair of UDP ports is free on ${host} from ${port - 1} to ${port + 2}`),
      );
      await stream.close(nowMs());
      await (await open({ ports })).close(nowMs());
    });

    test("a STUN server gives the public address", needs(programs("turnserver")), async (t) => {
      const server = { host, port: await freePortPair() };
      const folder = mkdtempSync(join(tmpdir(), "dialbench-stun-"));
      const options = `-n --stun-only --no-cli --no-tcp --no-tls --no-dtls --no-rfc5780 -m 0 -L ${host} -E ${host} -p ${server.port}`;
      const files = ["--log-file=stdout", `--pidfile=${join(folder, "pid")}`, `--db=${join(folder, "db")}`];
      const coturn = spawn("turnserver", [...options.split(" "), ...files], { stdio: "ignore" });
      t.after(async () => {
        coturn.kill("SIGKILL");
        await once(coturn, "exit");
        rmSync(folder, { recursive: true });
      });
      assert.equal((await findPublicAddress(server, 30_000)).host, host);
      const stream = await open({ stun: server });
      assert.deepEqual(stream.publicAddress, { host, port: stream.port });
      await stream.close(nowMs());
    });
  });
}

test("a STUN server that never answers is given up on, and named", async (t) => {
  const mute = await plainSocket(t);
  await assert.rejects(
    findPublicAddress({ host, port: mute.address().port }, 100),
    /STUN server 127\.0\.0\.1:\d+ did not answer/,
  );
});
