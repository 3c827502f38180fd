/** Calls uploaded to one server. The tests follow one another. */
import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { decodeWav, encodeWav } from "#media/codecs/wav";
import { call, LATENCY_MS, latenciesOf, pcap, pcapng, SPEECH } from "../import/captures.js";
import { LIBRARY, linesOf, RENEWS } from "../import/transcripts.js";
import { retellCall } from "../import/vendor-calls.js";
import { folderWith } from "../support/cli.js";
import { DINER, shared, startNode, TOKEN, until } from "./served.js";

const CHATS = ["calls.jsonl", LIBRARY["calls.jsonl"]];
const suite = shared(after);
let server;
let scratch;

before(async () => {
  const cwd = folderWith(suite, { ...DINER, "rules.yaml": LIBRARY["rules.yaml"] });
  scratch = join(cwd, "tmp");
  mkdirSync(scratch);
  const args = ["serve", "--pack", "diner", "--scenario", "rules.yaml", "--max-upload-mb", 2, "--no-transcribe"];
  server = await startNode(suite, args, { cwd, env: { TMPDIR: scratch } });
});

/** Each file is its name and its content. */
async function upload(files, fields = {}) {
  const body = new FormData();
  for (const [name, content] of files) body.append("file", new Blob([content]), name);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const response = await server.raw("/v1/imports", { method: "POST", body });
  return { status: response.status, body: await response.json() };
}

async function imported(files, fields) {
  const { status, body } = await upload(files, fields);
  assert.equal(status, 202, body.error);
  const entry = await until(() => server.get(`/v1/imports/${body.id}`).then((it) => (it.run || it.failure) && it));
  const calls = entry.run ? await server.get(`/v1/runs/${entry.run}/calls`) : [];
  return { ...entry, records: await Promise.all(calls.map(({ id }) => server.get(`/v1/calls/${id}`))) };
}

/** An upload of no stated length, which goes on until the test ends it. */
function endless(t) {
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "multipart/form-data; boundary=b" };
  const sending = request(`${server.url}/v1/imports`, { method: "POST", headers }).on("error", () => {});
  sending.write('--b\r\nContent-Disposition: form-data; name="file"; filename="a.pcap"\r\n\r\nbegun');
  t.after(() => sending.destroy());
  return sending;
}

const held = () => readdirSync(scratch).filter((name) => name.startsWith("dialbench-upload-")).length;

test("one upload takes every kind of file, and names what it could not read", async () => {
  const { status, records, problems, progress } = await imported([
    ["monday.pcap", pcap(call().all)],
    ["tuesday.PCAPNG", pcapng(call({ id: "call-2" }).all)],
    ["../Zoë's call.wav", encodeWav([SPEECH.caller, SPEECH.agent], 8000)],
    ["retell.json", JSON.stringify(retellCall("r1"))],
    ["calls.jsonl", `${linesOf(RENEWS)}[]\n`],
    ["calls.jsonl", linesOf({ ...RENEWS, id: "again" })],
    ["notes.txt", "hello"],
  ]);
  assert.deepEqual([status, progress.calls, progress.bytes], ["finished", 6, progress.totalBytes]);
  const from = Object.fromEntries(records.map((record) => [record.source.file, record]));
  const sounds = ["monday.pcap", "tuesday.PCAPNG", "Zoë's call.wav"];
  assert.deepEqual(Object.keys(from).sort(), [...sounds, "retell.json", "calls.jsonl", "copy 2/calls.jsonl"].sort());
  for (const name of sounds) assert.deepEqual(latenciesOf(from[name]), [LATENCY_MS]);
  const audio = await server.raw(`/v1/calls/${from["Zoë's call.wav"].id}/audio`);
  assert.equal(decodeWav(Buffer.from(await audio.arrayBuffer())).samples.length, SPEECH.agent.length);
  assert.match(problems.join("\n"), /^calls\.jsonl:2: is a list.*\nnotes\.txt: is of no kind[^\n]*$/);
  await until(() => held() === 0);
});

test("calls are graded by a scenario of the server's, and the same file may come again", async () => {
  const byRules = await imported([CHATS], { scenario: "rules", threshold: "completion>=0.9" });
  const run = await server.get(`/v1/runs/${byRules.run}`);
  assert.deepEqual([run.imported, run.completion, run.thresholds[0].passed], [true, 2 / 3, false]);
  const byPack = await imported([CHATS], { pack: "diner", scenario: "book" });
  assert.deepEqual(
    byPack.records.map(({ grade }) => grade.assertions.map(({ verdict }) => verdict).join()),
    Array(3).fill("fail,pass"),
  );
  await server.send("DELETE", `/v1/runs/${byPack.run}`);
  await server.send("DELETE", `/v1/imports/${byRules.id}`);
  assert.deepEqual([(await server.get("/v1/imports")).length, (await server.get("/v1/runs")).length], [1, 2]);
});

test("files with no call in them make no run, and a flood of problems is counted", async () => {
  const { failure, run, problems } = await imported([["bad.jsonl", "[]\n".repeat(150)]]);
  assert.deepEqual(
    [failure, run, problems.length, problems.at(-1)],
    ["no call could be read", null, 101, "and 50 more"],
  );
});

test("a mistake or a limit is named, and leaves nothing behind", async () => {
  const megabyte = Buffer.alloc(2 ** 20);
  const many = (count, content) => Array.from({ length: count }, (_, index) => [`${index}.wav`, content]);
  for (const [files, fields, status, cause] of [
    [[], { scenario: "rules" }, 400, /holds no file/],
    [[CHATS], { scenario: "rule" }, 400, /^scenario: .*did you mean rules\?/],
    [[CHATS], { scenario: "rules.yaml" }, 400, /^scenario: the server has none named/],
    [[CHATS], { pack: "diner" }, 400, /^scenario: is missing/],
    [[CHATS], { agentside: "left" }, 400, /did you mean agentSide/],
    [[CHATS], { agentSide: "top" }, 400, /^agentSide: must be one of/],
    [[CHATS], { transcribe: "true" }, 400, /--no-transcribe/],
    [[CHATS], { threshold: "complete>1" }, 400, /threshold "complete>1"/],
    [[[`${"a".repeat(300)}.wav`, "x"]], {}, 400, /at most 255 bytes/],
    [[...many(2, megabyte), CHATS], {}, 413, /over 2 MB/],
    [many(4, megabyte), {}, 413, /over 2 MB/],
    [many(1001, "x"), {}, 413, /at most 1000 files/],
  ]) {
    const refused = await upload(files, fields);
    assert.match(refused.body.error, cause);
    assert.equal(refused.status, status, refused.body.error);
  }
  assert.match((await server.send("POST", "/v1/imports", { file: "a" })).body.error, /multipart\/form-data/);
  assert.equal(held(), 0);
});

test("an upload is refused as soon as it passes the limit, or while four are held", async (t) => {
  const [first, ...others] = Array.from({ length: 4 }, () => endless(t));
  await until(() => held() === 4);
  assert.equal((await upload([CHATS])).status, 429);
  first.write(Buffer.alloc(3 * 2 ** 20));
  assert.match((await new Promise((resolve) => first.on("response", (it) => resolve(json(it))))).error, /over 2 MB/);
  for (const sending of others) sending.destroy();
  await until(() => held() === 0);
});

test("an import that is deleted stops, and so does one whose server stops", async () => {
  const runs = (await server.get("/v1/runs")).length;
  const chats = Array.from({ length: 15_000 }, (_, id) => ({ id, messages: [{ role: "user", content: "Hello." }] }));
  const long = [["long.jsonl", linesOf(...chats)]];
  await server.send("DELETE", `/v1/imports/${(await upload(long)).body.id}`);
  await server.printed(/"failure":"it was cancelled"/);
  assert.deepEqual([held(), (await server.get("/v1/runs")).length], [0, runs]);

  await upload(long);
  server.child.kill("SIGTERM");
  const { code, stderr } = await server.ended;
  assert.deepEqual([code, held()], [0, 0]);
  assert.match(stderr, /the server stopped before the files were read/);
});
