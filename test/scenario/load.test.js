import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { loadScenarios } from "#src/scenario/load";
import { scenario as scenarioSchema } from "#src/scenario/scenario";
import { folderWith } from "../support/cli.js";

const CLEAN = `id: lost-card
caller:
  facts: { name: Mara Quill, last4: "0189", phone: "+14155550123" }
  steps:
    - say: I lost my card.
    - dtmf: "01#"
assertions:
  - id: thanks
    says: [thank you]
`;

async function load(t, content, files = {}) {
  const folder = folderWith(t, { "a.yaml": content, ...files });
  return (await loadScenarios([folder]))[0].scenario;
}

test("YAML as people save it means the same as a clean file", async (t) => {
  const clean = await load(t, CLEAN);
  assert.deepEqual(clean.caller.facts, { name: "Mara Quill", last4: "0189", phone: "+14155550123" });
  for (const saved of [
    `\ufeff${CLEAN}`,
    CLEAN.replaceAll("\n", "\r\n"),
    CLEAN.replaceAll("\n", "\r"),
    CLEAN.replaceAll('"', ""),
    CLEAN.replace('"0189"', "“0189”"),
    CLEAN.replace("[thank you]", "thank you").replace("- say: I", "- I"),
    CLEAN.replace(/^ +-? ?|: (?!.*})/gm, (layout) => layout.replaceAll(" ", "\u00a0")),
    `---\n${CLEAN.replaceAll("\n", "  \n")}`,
  ]) {
    assert.deepEqual(await load(t, saved), clean);
  }
});

test("a count may be quoted, and a value keeps its no-break space", async (t) => {
  const replies = '  replies: [{ when: hello, say: "a:\u00a0b", times: "2" }]\n  steps:';
  const { caller } = await load(t, CLEAN.replace("  steps:", replies));
  assert.deepEqual(caller.replies, [{ when: ["hello"], say: "a:\u00a0b", times: 2 }]);
});

test("a code fence and a misnamed pack file are named as the cause", async (t) => {
  await assert.rejects(load(t, ["```yaml", CLEAN, "```"].join("\n")), /a\.yaml:1: starts with a code fence/);
  await assert.rejects(load(t, CLEAN, { "pack.yml": "name: p" }), /pack\.yml: a pack's file must be named pack\.yaml/);
});

test("a mistake names the file, the line and the field", async (t) => {
  for (const [from, to, message] of [
    ["says:", "sais:", /a\.yaml:9: assertions\[0\]\.sais: is not a field here; did you mean says\?/],
    ["id: lost-card\n", "", /a\.yaml:1: id: is missing/],
    ['"01#"', "12x", /a\.yaml:6: caller\.steps\[1\]\.dtmf: must be 1 to 64/],
    ["I lost my card.", "Listen: I lost it.", /a\.yaml:5: .*put the text in quotes/],
    ["I lost my card.", "Flat #12", /a\.yaml:5: "#12" would be dropped as a comment/],
    ["Mara Quill", "Quill, Mara", /a\.yaml:3: a comma inside/],
    ["say: I lost my card.", "play: none.wav", /a\.yaml:5: caller\.steps\[0\]\.play: .*none\.wav: no such file/],
    ["says: [thank you]", "sql: select 1\n    equals: []", /a\.yaml:9: assertions\[0\]\.sql: needs a pack/],
    ["says: [thank you]", "metric: yeildRate>0.5", /a\.yaml:9: assertions\[0\]\.metric.*did you mean yieldRate/],
    ["says: [thank you]", "heldAtMost: soon", /a\.yaml:9: assertions\[0\]\.heldAtMost: must be a number/],
    ['dtmf: "01#"', "{ silence: 3, interrupt: 1 }", /a\.yaml:6: caller\.steps\[1\]: can speak over the agent only/],
  ]) {
    await assert.rejects(load(t, CLEAN.replace(from, to)), { name: "InputError", message });
  }
});

test("files that are not scenarios are refused by their cause", async (t) => {
  await assert.rejects(load(t, Buffer.from(`\ufeff${CLEAN}`, "utf16le")), /a\.yaml: is not UTF-8/);
  await assert.rejects(load(t, "#".repeat(3e6)), /larger than the limit of 2 MB/);
  await assert.rejects(load(t, CLEAN, { "b.yaml": CLEAN }), /b\.yaml:1: id: "lost-card" is also the id of/);
  await assert.rejects(loadScenarios([join(folderWith(t), "none")]), /none: no such file/);
});

test("a misspelt tool is refused, since neverCalls would pass for ever", async (t) => {
  const pack =
    "name: p\nversion: 1\nschema: create table t (a int)\ntools: [{ name: freeze_card, description: d, sql: select 1 }]";
  const content = CLEAN.replace("says: [thank you]", "neverCalls: freeze_cart");
  await assert.rejects(load(t, content, { "pack.yaml": pack }), /a\.yaml:9: .*did you mean freeze_card/);
});

test("a scenario as run.json stores it reads back the same", async (t) => {
  const steps = `
    - { when: savings, say: Checking., otherwise: [{ silence: 2s }] }
    - { say: Wait., interrupt: 1.50 }
    - { say: Mm-hm., backchannel: 0 }
assertions:
  - { id: held, heldAtMost: 0 }`;
  const loaded = await load(t, CLEAN.replace("\nassertions:", steps));
  assert.deepEqual(loaded.caller.steps.slice(2), [
    { when: ["savings"], steps: [{ say: "Checking." }], otherwise: [{ silence: 2 }] },
    { say: "Wait.", interrupt: 1.5 },
    { say: "Mm-hm.", backchannel: 0 },
  ]);
  const stored = JSON.parse(JSON.stringify(loaded));
  assert.deepEqual(JSON.parse(JSON.stringify(scenarioSchema.parse(stored))), stored);
});
