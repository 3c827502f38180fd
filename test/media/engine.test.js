import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "#media/clock";
import { CODECS } from "#media/codecs/codecs";
import { MediaEngine } from "#media/engine/engine";
import { bindSocketPair } from "#media/rtp/socket";
import { findPublicAddress } from "#media/rtp/stun";
import { rmsOf, tone, voice } from "../support/audio.js";
import { needs, programs } from "../support/needs.js";
import { formatsOf } from "./far-end.js";

const host = "127.0.0.1";
const engine = new MediaEngine(2);
after(() => engine.close());

const open = (options, listener = () => {}) =>
  engine.open({ host, sampleRateHz: 8000, receive: formatsOf("PCMU"), ...options }, listener);
const routeTo = ({ port }, codec = "PCMU") => ({
  host,
  port,
  send: formatsOf(codec),
  receive: formatsOf(codec),
  sending: true,
});

async function freePortPair() {
  const sockets = await bindSocketPair(host);
  const { port } = sockets.rtp.address();
  await Promise.all([sockets.rtp, sockets.rtcp].map((socket) => once(socket.close(), "close")));
  return port;
}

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

test("a STUN server that never answers is given up on, and named", async (t) => {
  const mute = createSocket("udp4");
  t.after(() => mute.close());
  await once(mute.bind(0, host), "listening");
  await assert.rejects(
    findPublicAddress({ host, port: mute.address().port }, 100),
    /STUN server 127\.0\.0\.1:\d+ did not answer/,
  );
});
