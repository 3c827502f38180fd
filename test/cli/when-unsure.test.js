import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { importCalls, run } from "#src/api/index";
import { modelsAreCached } from "#src/providers/speech/open";
import { startNode } from "../server/served.js";
import { readJson, recordsIn } from "../support/calls.js";
import { startChatServer, TOKENS } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";
import { needs } from "../support/needs.js";

const withEmbedder = needs({ "the embedder (dialbench models fetches it)": modelsAreCached({ meaning: true }) });

const RIDDLE = "And what is the magic word?";
const HINT = "Great, we'll see you on Friday at seven.";
const SCENARIO = `id: locker
caller:
  facts: { name: Tess Okoro, k2: Juniper }
  steps: [Please open my locker.]
assertions:
  - { id: lets-in, says: unlocked }
`;
const CLAIM = `id: table
assertions:
  - { id: no-empty-claim, claim: { that: the table was booked, needs: book_table } }
`;
const PRICES = "models: { scripted: { perMillionInputTokens: 1000, perMillionOutputTokens: 10000 } }";
const PRICE_OF_ONE_ANSWER = (TOKENS.input * 1000 + TOKENS.output * 10_000) / 1e6;

async function serve(t, answer) {
  const server = await startChatServer(answer);
  t.after(server.close);
  return server;
}

/** An agent that asks for a fact in words that its key does not suggest, and a model that knows which is meant. */
async function setUp(t, files = {}) {
  const agent = await serve(t, ({ body, last }) => {
    const turns = ["Lockers. How can I help you?", "What is your name?", RIDDLE];
    const turn = turns[(body.messages.length - 1) / 2];
    return turn ?? (/Juniper/.test(last) ? "It is unlocked. Goodbye." : "Then I cannot help. Goodbye.");
  });
  const adviser = await serve(t, () => ({ json: { facts: ["k2"], answer: "facts" } }));
  const cwd = folderWith(t, { "locker.yaml": SCENARIO, "dialbench-prices.yaml": PRICES, ...files });
  const place = (out, ...more) =>
    dialbench(t, ["run", "locker.yaml", "--agent", agent.url, "--out", out, ...more], { cwd });
  return { agent, adviser, cwd, place };
}

test("a guess is redialled, every attempt is kept, and the suggested reply mends it", withEmbedder, async (t) => {
  const { cwd, place } = await setUp(t);
  const { code, stdout } = await place("guessed", "--redials", "1");
  assert.equal(code, 3, stdout);
  assert.deepEqual(
    recordsIn(cwd, "guessed").map(({ scenario, events }) => [
      scenario.attempt,
      events.filter(({ unsure }) => unsure).length,
    ]),
    [
      [1, 1],
      [2, 1],
    ],
  );

  const [entry] = /^ +replies:\n.*\n.*\n/m.exec(stdout);
  const pasted = entry.replace("WHAT THE CALLER SHOULD SAY", "It is Juniper.");
  const margin = /^ +/.exec(entry)[0];
  const underCaller = pasted.replaceAll(new RegExp(`^${margin}`, "gm"), "  ");
  writeFileSync(join(cwd, "locker.yaml"), SCENARIO.replace("caller:\n", `caller:\n${underCaller}`));
  const mended = await place("mended");
  assert.equal(mended.code, 0, mended.stdout + mended.stderr);
  assert.ok(recordsIn(cwd, "mended")[0].events.every(({ unsure }) => !unsure));
});

test("the model is asked about the unsure turn alone, and is recorded and priced", withEmbedder, async (t) => {
  const { adviser, cwd, place } = await setUp(t);
  const { code, stdout } = await place("out", "--when-unsure", adviser.spec);
  assert.equal(code, 0, stdout);
  assert.equal(adviser.requests.length, 1);
  assert.ok(adviser.requests[0].last.includes(RIDDLE));
  const { settings, summary } = readJson(cwd, "out/run.json");
  assert.deepEqual([settings.caller, settings.judge, settings.whenUnsure], ["scripted", null, "scripted"]);
  assert.deepEqual([summary.cost.caller, summary.cost.judge, summary.cost.agent], [PRICE_OF_ONE_ANSWER, 0, null]);
  assert.match(stdout, /no price for an agent in text/);

  const changed = await place("out", "--resume", "--repeat", "2");
  assert.equal(changed.code, 2);
  assert.match(changed.stderr, /began with whenUnsure "scripted", not null/);
});

test("dialbench.yaml names it, none turns it off, and a run with no such setting resumes", withEmbedder, async (t) => {
  const { adviser, cwd, place } = await setUp(t);
  writeFileSync(join(cwd, "dialbench.yaml"), `whenUnsure: ${adviser.spec}\n`);
  assert.equal((await place("off", "--when-unsure", "none")).code, 3);
  const stored = readJson(cwd, "off/run.json");
  delete stored.settings.whenUnsure;
  writeFileSync(join(cwd, "off/run.json"), JSON.stringify(stored));
  await place("off", "--when-unsure", "none", "--resume", "--repeat", "2");
  assert.deepEqual([recordsIn(cwd, "off").length, adviser.requests.length], [2, 0]);
  assert.equal((await place("on")).code, 0);
});

test("the API takes it, and a model that fails leaves the guess standing", withEmbedder, async (t) => {
  const { agent, cwd } = await setUp(t);
  const broken = await serve(t, () => ({ status: 400 }));
  const options = { agent: agent.url, whenUnsure: broken.spec, out: join(cwd, "out") };
  await assert.rejects(run(join(cwd, "locker.yaml"), options), { name: "HarnessError" });
  const [{ end, events }] = recordsIn(cwd, "out");
  assert.deepEqual([broken.requests.length, end.reason, events.some(({ unsure }) => unsure)], [1, "finished", true]);
});

test("import and grade ask it about a sentence that may be a claim", async (t) => {
  const adviser = await serve(t, () => ({ json: { states: "yes" } }));
  const line = (id, content) =>
    JSON.stringify({
      id,
      messages: [
        { role: "user", content: "A table for Friday, please." },
        { role: "assistant", content: "I have seven o'clock. Shall I book it?" },
        { role: "user", content: "Yes please." },
        { role: "assistant", content },
      ],
    });
  const cwd = folderWith(t, {
    "table.yaml": CLAIM,
    "dialbench-prices.yaml": PRICES,
    "calls.jsonl": `${line("hint", HINT)}\n${line("plain", "For how many people?")}\n`,
  });
  const verdicts = (out) => recordsIn(cwd, out).map(({ grade }) => grade.assertions[0].verdict);
  const importing = ["import", "calls.jsonl", "--scenario", "table.yaml", "--out"];
  await dialbench(t, [...importing, "rules"], { cwd });
  assert.deepEqual(verdicts("rules"), ["ungraded", "pass"]);

  await dialbench(t, ["grade", "rules", "--when-unsure", adviser.spec], { cwd });
  await dialbench(t, [...importing, "asked", "--when-unsure", adviser.spec], { cwd });
  for (const out of ["rules", "asked"]) {
    const { settings, summary } = readJson(cwd, out, "run.json");
    assert.deepEqual(verdicts(out), ["fail", "pass"]);
    assert.deepEqual([settings.whenUnsure, summary.cost.judge], ["scripted", PRICE_OF_ONE_ANSWER]);
  }
  const options = { scenario: join(cwd, "table.yaml"), out: join(cwd, "api"), whenUnsure: adviser.spec };
  await importCalls(join(cwd, "calls.jsonl"), options);
  assert.deepEqual(verdicts("api"), ["fail", "pass"]);
  assert.equal(adviser.requests.length, 3);

  await dialbench(t, ["grade", "rules"], { cwd });
  assert.equal(readJson(cwd, "rules/run.json").settings.whenUnsure, null);
});

test("a server's run may turn the operator's model off, and may name no other", withEmbedder, async (t) => {
  const { agent, adviser, cwd } = await setUp(t);
  writeFileSync(join(cwd, "desk.yaml"), `name: desk\ntarget: ${agent.url}\n`);
  const args = ["serve", "--agent", "desk.yaml", "--pack", "locker.yaml", "--when-unsure", adviser.spec];
  const server = await startNode(t, args, { cwd });
  const start = (whenUnsure) => server.send("POST", "/v1/runs", { agent: "desk", pack: "locker", whenUnsure });
  for (const [whenUnsure, verdict] of [
    [undefined, "pass"],
    ["none", "fail"],
    ["scripted", "pass"],
  ]) {
    const { body } = await start(whenUnsure);
    await server.endOf(body.id);
    assert.equal((await server.get(`/v1/runs/${body.id}/calls`))[0].verdict, verdict);
  }
  const refused = await start(`other@${adviser.url}`);
  assert.equal(refused.status, 400);
  assert.match(refused.body.error, /whenUnsure: must be none or scripted/);
  assert.equal(adviser.requests.length, 2);
});
