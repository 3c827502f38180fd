import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadScenarios } from "#src/scenario/load";
import { voice } from "../support/audio.js";
import { wavOf } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";

const scenarioWith = ({ fact = "Friday", step = "Hello.", rule = "says: hello", more = "" }) =>
  `id: s\ncaller:\n  facts:\n    day: ${fact}\n  steps:\n    - ${step}\nassertions:\n  - id: a\n    ${rule}\n`.replace(
    "  steps",
    `${more}  steps`,
  );
const load = async (t, fields, others) =>
  (await loadScenarios([join(folderWith(t, { "s.yaml": scenarioWith(fields), ...others }), "s.yaml")]))[0];
const variable = (name) => `\${${name}}`;

const LOOKALIKES = [
  [{ rule: "says: /book(ed)?/" }, /s\.yaml:9: assertions\[0\]\.says\[0\]: .*list of phrases/],
  [{ rule: "neverSays: refund.*" }, /:9: .*not as a regular expression/],
  [{ rule: "says: booked|reserved" }, /list of phrases/],
  [{ rule: "claim: { says: book*, needs: book }" }, /claim\.says/],
  [{ step: "{ when: /day/i, say: Friday. }" }, /:6: caller\.steps\[0\]\.when/],
  [{ rule: "calls: { tool: t, with: { note: { contains: x } } }" }, /:9: .*with\.note: .*under `where`/],
  [{ rule: "neverCalls: { tool: t, with: { a: { b: { gte: 5 } } } }" }, /under `where`, as min/],
  [{ rule: 'calls: { tool: t, with: { amount: ">50" } }' }, /under `where`, as \{ min/],
  [{ rule: "calls: { tool: t, where: { note: /late/ } }" }, /write \{ matches/],
  [{ fact: variable("TOMORROW") }, /:4: caller\.facts\.day: .*`tomorrow`/],
  [{ fact: '[Friday, "{{ today }}"]' }, /caller\.facts\.day\[1\]/],
  [{ step: `I want ${variable("day")}.` }, /:6: .*no variables/],
  [{ rule: "says: $CUSTOMER_NAME" }, /no variables/],
];

test("what looks like a pattern or a variable gets one warning, with its line and the right form", async (t) => {
  for (const [fields, warning] of LOOKALIKES) {
    const { warnings } = await load(t, fields);
    assert.equal(warnings.length, 1, JSON.stringify([fields, warnings]));
    assert.match(warnings[0], warning);
  }
});

test("ordinary text and real patterns get none, nor do the packs that come with dialbench", async (t) => {
  const rules = [
    'says: [$25, 08/31, "Anything else?", press *, (503) 555-0142, and/or, "dial *67"]',
    'calls: { tool: t, with: { to: { city: Lyon }, keys: "*12#" }, where: { a: { matches: "^a.*b{2}$" } } }',
  ];
  for (const rule of rules) assert.deepEqual((await load(t, { rule })).warnings, []);
  const packs = await loadScenarios([fileURLToPath(new URL("../../scenarios", import.meta.url))]);
  assert.deepEqual(
    packs.flatMap(({ warnings }) => warnings),
    [],
  );
});

test("validate prints a warning and still exits 0", async (t) => {
  const folder = folderWith(t, { "s.yaml": scenarioWith({ rule: "says: /book(ed)?/" }) });
  const { code, json, stderr } = await dialbench(t, ["validate", folder, "--json"]);
  assert.equal(code, 0);
  assert.equal(json.scenarios, 1);
  assert.match(stderr, /^warning: .*s\.yaml:9: /);
});

test("the new fields may name only what exists", async (t) => {
  await assert.rejects(
    load(t, { more: "  about: { dya: the day you want }\n" }),
    /:5: caller\.about\.dya: "dya" is not among/,
  );
  const tools = "[{ name: book, description: d, parameters: { size: { enum: [small, large] } }, sql: select 1 }]";
  const pack = { "pack.yaml": `name: p\nversion: 1\nschema: create table t (a int)\ntools: ${tools}` };
  const mistakes = [
    ["says: a\n    before: boook", /before\.tool: .*did you mean book/],
    ["calls: { tool: book, where: { sise: small } }", /where\.sise: .*did you mean size/],
    ["calls: { tool: book, where: { size: { oneOf: [small, huge] } } }", /"huge" is not among its values/],
    ["calls: { tool: book, where: { size: { roughly: small } } }", /roughly is not an operator/],
  ];
  for (const [rule, message] of mistakes) await assert.rejects(load(t, { rule }, pack), message);
});

test("a silent WAV file is named, as a step or as the noise", async (t) => {
  const files = {
    "zero.wav": wavOf(new Int16Array(800)),
    "hiss.wav": wavOf(Int16Array.of(501, 499, 500)),
    "line.wav": wavOf(voice(400)),
  };
  const warningsOf = async (fields) => (await load(t, fields, files)).warnings.join("\n");
  assert.match(await warningsOf({ step: "{ play: zero.wav }" }), /:6: caller\.steps\[0\]\.play: zero\.wav is silent/);
  const rule = "says: hello\nconditions: { noise: hiss.wav }";
  assert.match(await warningsOf({ rule }), /:10: conditions\.noise: hiss\.wav is silent/);
  assert.equal(await warningsOf({ step: "{ play: line.wav }" }), "");
});
