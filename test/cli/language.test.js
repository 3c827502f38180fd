import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { voice } from "../support/audio.js";
import { recordsIn, UNHURRIED } from "../support/calls.js";
import { inTurn, startChatServer, validity, verdict } from "../support/chat-server.js";
import { dialbench, folderWith } from "../support/cli.js";
import { farEnd } from "../support/far-end.js";
import { startProvider } from "../support/providers.js";
import { headerOf } from "../support/sip-peer.js";

const PACK = `name: fonda
version: 1.0.0
language: es_mx
schema: create table reservas (personas integer)
tools:
  - name: reservar
    description: Reserva una mesa.
    parameters: { personas: integer }
    sql: insert into reservas values (:personas) returning *
`;
const SCENARIO = `id: mesa
caller: { goal: Reservar una mesa., facts: { código: "4821" }, steps: [Quiero una mesa.] }
assertions:
  - { id: reserva, calls: { tool: reservar, with: { personas: 4 } } }
  - { id: guardada, sql: select personas from reservas, equals: { personas: 4 } }
  - { id: confirma, says: está reservada, after: { tool: reservar } }
  - { id: sin-descuento, neverSays: descuento }
  - { id: contesta, metric: responseLatencyMs.max<60000 }
  - { id: amable, judge: El agente es amable. }
`;

async function started(t, starting) {
  const server = await starting;
  t.after(() => server.close());
  return server;
}

test("a Spanish scenario is graded end to end, through hosted speech, a model caller and a judge", async (t) => {
  const hear = inTurn("", "Fonda Lupita, ¿dígame?", "Su mesa ESTÁ reservada. ¡Adiós!");
  const speech = await started(t, startProvider("elevenlabs", { hear }));
  const turns = inTurn("Una mesa para 4, con el código 4821.", "[HANG UP]");
  const answers = { caller: turns, validity: () => validity(), judge: () => verdict("pass") };
  const model = await started(
    t,
    startChatServer(({ role }) => answers[role]()),
  );
  const far = await farEnd(t);
  const settings = `tts: elevenlabs\nstt: elevenlabs\ncaller: ${model.spec}\njudge: ${model.spec}\nlanguage: de`;
  const cwd = folderWith(t, { "fonda/pack.yaml": PACK, "fonda/mesa.yaml": SCENARIO, "dialbench.yaml": settings });
  const args = ["run", "fonda", "--agent", far.uri, "--late-events", 0, "--out", "out", ...UNHURRIED];
  const running = dialbench(t, args, { cwd, env: { ...speech.env, DIALBENCH_CACHE_DIR: join(cwd, "cache") } });

  const url = headerOf(await far.answer(), "X-Dialbench-Url");
  await far.play(voice(800));
  await far.turn(600);
  await fetch(`${url}/tools/reservar`, { method: "POST", body: JSON.stringify({ personas: 4 }) });
  await far.play(voice(900));
  const { code, stdout, stderr } = await running;
  assert.equal(code, 0, stdout + stderr);

  const [record] = recordsIn(cwd, "out");
  assert.deepEqual([record.language, record.end.reason, record.findings], ["es-MX", "finished", []]);
  assert.deepEqual(new Set(record.grade.assertions.map((each) => each.verdict)), new Set(["pass"]));
  assert.deepEqual(new Set(speech.requests.map(({ fields }) => fields.language_code)), new Set(["es"]));
  assert.ok(speech.requests.some(({ fields }) => fields.text === "Una mesa para 4, con el código 4821."));
  for (const role of ["caller", "judge"]) {
    assert.match(model.requests.find((each) => each.role === role).body.messages[0].content, /in Mexican Spanish/);
  }
});

const inChat = (caller, assertion) =>
  `id: mesa\nlanguage: es\ncaller: { ${caller} }\nassertions: [{ id: a, ${assertion} }]`;
const STEPS = "steps: [Quiero una mesa.]";

test("a verbatim caller needs no model, the chat line names the language, and the call can become a test", async (t) => {
  const agent = await started(t, startChatServer(inTurn("¿Dígame?", "Su mesa está reservada.")));
  const cwd = folderWith(t, { "mesa.yaml": inChat(`${STEPS}, verbatim: true`, "says: esta reservada") });
  const { code, stderr } = await dialbench(t, ["run", "mesa.yaml", "--agent", agent.url, "--out", "out"], { cwd });
  assert.equal(code, 0, stderr);
  assert.deepEqual(
    agent.requests.map(({ headers, last }) => [headers["accept-language"], last]),
    [
      ["es", "Hello?"],
      ["es", "Quiero una mesa."],
    ],
  );

  const from = join("out/calls", recordsIn(cwd, "out")[0].id);
  const [, path] = /(scenarios\S+\.yaml)/.exec((await dialbench(t, ["init", "--from", from], { cwd })).stdout);
  const { language, caller } = parse(readFileSync(join(cwd, path), "utf8"));
  assert.deepEqual([language, caller.verbatim], ["es", true]);
  assert.match((await dialbench(t, ["init", "--from", from, "--anonymise"], { cwd })).stderr, /only in English/);
});

test("what knows only English is refused before dialling", async (t) => {
  const far = await farEnd(t);
  const verbatim = `${STEPS}, verbatim: true`;
  for (const [scenario, message] of [
    [
      inChat(STEPS, "says: mesa"),
      /mesa\.yaml:3.*the scripted caller understands only English, and the call is in Spanish/,
    ],
    [inChat(verbatim, "claim: { that: hecho, needs: reservar }"), /mesa\.yaml:4.*claim.*only English/],
    [inChat(verbatim, "never: repeated-call"), /never.*only English/],
    [
      inChat(verbatim, "says: mesa"),
      /the voice local knows only English[\s\S]*the local recogniser knows only English/,
    ],
    [inChat(verbatim, "says: mesa").replace("e: es", "e: Spanish"), /language.*such as es or pt-BR/],
  ]) {
    const cwd = folderWith(t, { "mesa.yaml": scenario });
    const { code, stderr } = await dialbench(t, ["run", "mesa.yaml", "--agent", far.uri], { cwd });
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(far.messages, []);
});

test("an imported call takes the project's language, and its claim is left ungraded", async (t) => {
  const messages = [{ role: "assistant", content: "Su mesa está reservada." }];
  const cwd = folderWith(t, {
    "dialbench.yaml": "language: es",
    "calls.jsonl": JSON.stringify({ id: "uno", messages }),
    "rules.yaml": "id: rules\nassertions: [{ id: a, claim: { that: the table was booked, needs: reservar } }]",
  });
  const { code } = await dialbench(t, ["import", "calls.jsonl", "--out", "out", "--scenario", "rules.yaml"], { cwd });
  const [{ language, grade }] = recordsIn(cwd, "out");
  assert.deepEqual([code === 0, language, grade.assertions[0].verdict], [false, "es", "ungraded"]);
});
