/** Importing files that real capture programs wrote, of calls between real phones. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openSpeech } from "#src/providers/speech/open";
import { atPhoneLevel, trimSilence } from "#src/providers/speech/sound";
import { readFile } from "../import/captures.js";
import { join16, PROMPTS, prompts, RATE, readSamples, silence } from "../support/audio.js";
import { agentText, call, outline, recordsIn, wavOf } from "../support/calls.js";
import { tshark } from "../support/capture.js";
import { dialbench, folderWith, startDialbench, startProgram } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs, programs } from "../support/needs.js";
import { isRoot, startBaresip } from "../support/phones.js";
import { needsTrunk, startTrunk } from "../support/trunk.js";

const run = promisify(execFile);
const prompt = (name) => readSamples(join(PROMPTS, `${name}.wav`));
const startLines = ({ sip }) => sip.map(({ text }) => /^(?:SIP\/2.0 )?(\S+)/.exec(text)[1]);
const hasEnded = ({ record }) => record && startLines(record).includes("BYE");

/** `command` ends with the option that names the file. Each program stops by itself after two minutes. */
async function startWriter(t, command, filter, { prefix = [] } = {}) {
  const path = join(folderWith(t), "call.pcap");
  const [program, ...args] = [...prefix, "timeout", "120", ...command.split(" "), path, filter];
  // Before the hook of startProgram, whose SIGKILL would not be passed on.
  t.after(() => stop());
  const writer = startProgram(t, program, args);
  const stop = () => writer.child.kill("SIGINT") && writer.ended;
  await writer.printed(/listening on|Capture started/);
  return {
    /** The file is read as it grows, since packets take a while to reach it. */
    async stopWhen(isWhole) {
      while (writer.child.exitCode === null && !isWhole(await readFile(path))) await sleep(300);
      await stop();
      return path;
    },
  };
}

test(
  "tshark's capture of baresip calling the faulty reference agent gives its latencies and transcript",
  needs({ ...programs("baresip", "tshark"), ...isRoot, ...models }),
  async (t) => {
    const agent = startDialbench(t, ["agent", "--fault", "claims-without-acting"]);
    const speech = await openSpeech({ tts: "local:john" });
    const line = await speech.synthesiser.synthesise("My card was stolen.", RATE).finally(() => speech.close());
    const [, uri, port] = await agent.printed(/answers at (sip:\S+:(\d+))/);
    let capture;
    const phone = await startBaresip(t, join16(silence(7000), line.samples, silence(90_000)), {
      args: ["-e", `/dial ${uri}`],
      before: async (mediaPorts) => {
        capture = await startWriter(t, "tshark -q -i lo -w", `udp port ${port} or udp portrange ${mediaPorts}`);
      },
    });
    const hasReplied = ({ record }) =>
      record?.metrics.responseLatenciesMs[0] && record.end.atMs - record.events.at(-1).endMs > 1000;
    const file = await capture.stopWhen((read) => {
      if (hasReplied(read) && !phone.child.killed) phone.child.kill("SIGINT");
      return hasEnded(read);
    });

    const cwd = folderWith(t, { "rules.yaml": "{ id: rules, assertions: [{ id: asks, says: last four digits }] }" });
    const args = ["import", file, "--out", "out", "--scenario", "rules.yaml", "--json"];
    const { code, json, stderr } = await dialbench(t, args, { cwd });
    assert.equal(code, 0, stderr);
    const [record] = recordsIn(cwd, "out");
    const turn = record.events.findIndex(({ speaker }) => speaker === "caller");
    assert.match(record.events[turn].text, /card was stolen/i);
    assert.match(agentText({ events: record.events.slice(0, turn) }), /Riley/);
    assert.equal(record.source.id, (await tshark(file, "-Y", "sip", "-Tfields", "-e", "sip.Call-ID")).split("\n")[0]);
    assert.deepEqual([record.end.by, record.grade.passed, record.findings], ["caller", true, []]);
    const [latencyMs] = record.metrics.responseLatenciesMs;
    assert.ok(Math.abs(latencyMs - (record.events[turn + 1].startMs - record.events[turn].endMs)) < 0.5);
    assert.ok(latencyMs > 300, "the agent waits for the end of a turn");
    assert.equal(json.responseLatencyMs.count, 1);
  },
);

test("every program's file of our call through Kamailio gives the live record's latencies", {
  ...needsTrunk,
  ...needs({ ...programs("baresip", "tshark", "editcap", "tcpdump", "sngrep"), ...isRoot, ...prompts }),
}, async (t) => {
  const script = join16(silence(700), prompt("hello-world"), silence(4500), prompt("auth-thankyou"), silence(30_000));
  const phone = await startBaresip(t, script);
  const trunk = await startTrunk(t, { forwardTo: phone.uri });
  const filter = `port ${trunk.port} or udp portrange ${trunk.mediaPorts.min}-${trunk.mediaPorts.max}`;
  const commands = [
    "tcpdump -Z root -U -i lo -w",
    "tcpdump -Z root -U -i any -y LINUX_SLL -w",
    "tcpdump -Z root -U -i any -y LINUX_SLL2 --time-stamp-precision nano -w",
    "tshark -q -i lo -i any -F pcapng -w",
  ];
  const writers = await Promise.all(commands.map((command) => startWriter(t, command, filter)));
  // Trimmed as a synthesiser's speech is, so that its quietest part is the end of a word.
  const line = atPhoneLevel(trimSilence({ samples: prompt("vm-messages"), sampleRateHz: RATE })).samples;
  const { json: live, stderr } = await call(
    t,
    "+14155550123",
    ["--trunk", trunk.uri("", "tcp"), "--sip-user", trunk.credentials.user, "--play", "line.wav"],
    { files: { "line.wav": wavOf(line) }, env: { DIALBENCH_SIP_PASSWORD: trunk.credentials.password } },
  );
  assert.deepEqual(outline(live), ["agent speech", "caller speech", "agent speech"], stderr);

  const files = await Promise.all(writers.map((writer) => writer.stopWhen(hasEnded)));
  for (const command of [
    "editcap -F pcapng -C 14 -L -T rawip IN OUT",
    "editcap -F nsecpcap IN OUT",
    "sngrep -F -N -q -r -I IN -O OUT",
  ]) {
    const paths = { IN: files[0], OUT: join(folderWith(t), "copy.pcap") };
    const [program, ...args] = command.split(" ").map((word) => paths[word] ?? word);
    await run(program, args, { timeout: 60_000 });
    files.push(paths.OUT);
    commands.push(command);
  }
  for (const [index, file] of files.entries()) {
    await t.test(commands[index], async () => {
      const { records, record, errors } = await readFile(file);
      assert.deepEqual([errors, records.length, outline(record), record.warnings], [[], 1, outline(live), []]);
      assert.ok(startLines(record).includes("407") && new Set(record.sip.map(({ peer }) => peer)).size === 2);
      const [[importedMs], [liveMs]] = [record, live].map(({ metrics }) => metrics.responseLatenciesMs);
      const [errorMs, stallMs] = [Math.abs(importedMs - liveMs), live.harness.pacingErrorMs.max];
      const outcome = `${errorMs.toFixed(1)} ms from the live record, which stalled for ${stallMs} ms`;
      t.diagnostic(outcome);
      assert.ok(errorMs <= 5 + stallMs, outcome);
    });
  }
});

describe("SIPp's long INVITE on a link with small packets", {
  ...needs({ ...programs("sipp", "tcpdump", "tshark", "ip"), ...isRoot }),
  concurrency: true,
}, () => {
  const callee = "n".repeat(600);
  for (const [host, transport, sign] of [
    ["127.0.0.1", "u1", "ip.flags.mf == 1"],
    ["::1", "u1", "ipv6.fraghdr"],
    ["::1", "t1", "tcp.segment.count > 1"],
  ]) {
    test(`${host}, ${sign}`, async (t) => {
      const namespace = `dialbench-${randomUUID().slice(0, 8)}`;
      await run("ip", ["netns", "add", namespace]);
      t.after(() => run("ip", ["netns", "delete", namespace]));
      await run("ip", ["-n", namespace, ..."link set lo up mtu 1280 gso_max_segs 1".split(" ")]);
      const prefix = ["ip", "netns", "exec", namespace];
      const capture = await startWriter(t, "tcpdump -Z root -U -i lo -w", "ip or ip6", { prefix });
      const sipp = (...args) =>
        startProgram(t, "ip", [
          ...[...prefix.slice(1), "sipp", "-i", host, "-t", transport],
          ...["-m", "1", "-nostdin", "-timeout", "60", ...args],
        ]);
      sipp("-sn", "uas", "-p", "5060");
      while (!(await run("ss", ["-N", namespace, "-lntu"])).stdout.includes(":5060")) await sleep(50);
      sipp("-sn", "uac", "-p", "5062", "-s", callee, host.includes(":") ? `[${host}]:5060` : `${host}:5060`);

      const file = await capture.stopWhen(hasEnded);
      assert.notEqual(await tshark(file, "-Y", sign), "");
      const { record } = await readFile(file);
      assert.deepEqual([...new Set(startLines(record))], ["INVITE", "180", "200", "ACK", "BYE"]);
      assert.ok(record.agent.target.startsWith(`sip:${callee}@`));
      assert.deepEqual([record.connection.codec, record.unheard], ["PCMU", ["caller", "agent"]]);
    });
  }
});
