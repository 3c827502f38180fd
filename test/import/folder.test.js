import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encodeWav } from "#media/codecs/wav";
import { importCalls } from "#src/api/index";
import { outlineOf } from "#src/run/imported-calls";
import { summarise } from "#src/stats/summary";
import { recordsIn } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { call, LATENCY_MS, latenciesOf, pcap, SPEECH, sdp } from "./captures.js";

const CALL = call();
const RECORDING = Buffer.from(encodeWav([SPEECH.caller, SPEECH.agent], 8000));
const CHAT = JSON.stringify({
  messages: [
    { role: "user", content: "Please renew my atlas." },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "renew", arguments: '{"title":"atlas"}' } }] },
    { role: "tool", tool_call_id: "1", content: '{"error":"overdue"}' },
    { role: "assistant", content: "I have renewed your atlas." },
  ],
});

function importer(t, assertions) {
  const folder = folderWith(t, { "rules.yaml": JSON.stringify({ id: "rules", assertions }) });
  const options = { out: join(folder, "out"), transcribe: false, scenario: assertions && join(folder, "rules.yaml") };
  const add = (name, bytes) => {
    writeFileSync(join(folder, name), bytes);
    return importCalls(join(folder, name), options);
  };
  return { folder, add };
}

const verdictsOf = ({ grade }) => grade.assertions.map(({ verdict }) => verdict).join(" ");

test("the command goes on past a bad file, and a second import adds nothing", async (t) => {
  const cwd = folderWith(t, { "bad.pcap": "not a capture at all", "a.pcap": pcap(CALL.all), "b.wav": RECORDING });
  const run = () => dialbench(t, ["import", "bad.pcap", "a.pcap", "b.wav", "--out", "out", "--no-transcribe"], { cwd });
  const [first, second] = [await run(), await run()];
  assert.match(first.stderr, /bad.pcap: is not a pcap or pcapng file/);
  assert.deepEqual([first.code, recordsIn(cwd, "out").map(latenciesOf)], [2, [[LATENCY_MS], [LATENCY_MS]]]);
  assert.match(second.stdout, /Imported 0 calls; 2 already in the folder/);
  assert.equal((await dialbench(t, ["report", "out"], { cwd })).code, 0);
});

test("a call is replaced when its capture has grown, and the API warns of the cut", async (t) => {
  const { add } = importer(t);
  const whole = pcap(CALL.all);
  const cut = await add("a.pcap", whole.subarray(0, whole.length / 2));
  assert.match(cut.warnings.join(), /a.pcap: it is cut short/);
  assert.equal(cut.records[0].end.reason, "interrupted");
  const { records, warnings } = await add("a.pcap", whole);
  assert.deepEqual([records.map(latenciesOf), records[0].findings, warnings], [[[LATENCY_MS]], [], []]);
  assert.deepEqual((await add("b.pcap", whole.subarray(0, whole.length / 2))).records, records);
});

test("a Call-ID that comes again an hour later is another call, and one seen by a slow clock is not", async (t) => {
  const { add } = importer(t);
  const twice = pcap([...CALL.all, ...call({ startMs: 3_600_000 }).all]);
  await add("a.pcap", twice);
  await add("a.pcap", twice);
  const { records } = await add("b.pcap", pcap(call({ startMs: 8000 }).all));
  assert.deepEqual(
    records.map(({ startedAt }) => startedAt.slice(11, 19)),
    ["09:00:00", "10:00:00"],
  );
});

test("a challenge that is answered a minute later belongs to the same call", async (t) => {
  const { say, callerMedia, agentMedia } = CALL;
  const datagrams = [
    say(-60_000, "calling", "INVITE"),
    say(-59_990, "answering", "401 Unauthorized", { to: "INVITE", tag: "x" }),
    say(0, "calling", "INVITE", { cseq: 2, tag: "", body: sdp(callerMedia) }),
    say(200, "answering", "200 OK", { cseq: 2, to: "INVITE", body: sdp(agentMedia) }),
    ...[CALL.fromAgent, CALL.fromCaller, CALL.bye].flat(),
  ];
  assert.deepEqual((await importer(t).add("a.pcap", pcap(datagrams))).records.map(latenciesOf), [[LATENCY_MS]]);
});

test("what a file cannot show is ungraded, and the rest is graded", async (t) => {
  const assertions = [
    { id: "quick", metric: "responseLatencyMs.max < 700" },
    { id: "clean", metric: "loss.max < 0.01" },
    { id: "ends", hungUpBy: "caller" },
    { id: "greets", says: "hello" },
    { id: "renews", calls: "renew" },
  ];
  const graded = async (name, bytes) => importer(t, assertions).add(name, bytes);
  const without = (packets) => pcap(CALL.all.filter((packet) => !packets.includes(packet)));
  const results = [
    await graded("a.pcap", pcap(CALL.all)),
    await graded("a.wav", RECORDING),
    await graded("a.pcap", without(CALL.fromCaller)),
    await graded("a.pcap", without(CALL.fromAgent)),
  ];
  assert.deepEqual(
    results.map(({ records }) => verdictsOf(records[0])),
    [
      "fail pass pass ungraded ungraded",
      "fail ungraded ungraded ungraded ungraded",
      "ungraded ungraded pass ungraded ungraded",
      "ungraded ungraded ungraded ungraded ungraded",
    ],
  );
  assert.equal(results[3].summary.completion, null);
});

test("a transcript's tool calls do not show that a capture in the same folder had none", async (t) => {
  const { add, folder } = importer(t, [{ id: "renews", calls: "renew" }]);
  await add("a.pcap", pcap(CALL.all));
  await add("a.jsonl", CHAT);
  await dialbench(t, ["grade", "out"], { cwd: folder });
  assert.deepEqual(recordsIn(folder, "out").map(verdictsOf), ["ungraded", "fail"]);
});

test("the outlines that an import keeps hold no words, and give the summary of the whole records", async (t) => {
  const assertions = [{ id: "true", readsBack: { tool: "renew", values: ["title"] } }];
  const { add } = importer(t, assertions);
  await add("a.pcap", pcap(CALL.all));
  const { records } = await add("a.jsonl", CHAT);
  const [outlines, scenarios] = [records.map(outlineOf), [{ id: "rules", assertions }]];
  assert.doesNotMatch(JSON.stringify(outlines), /atlas|overdue|INVITE/);
  assert.deepEqual(summarise(outlines, scenarios), summarise(records, scenarios));
});
