import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import { parse } from "yaml";
import { jsonSchemas } from "#src/cli/init/json-schemas";
import { loadAgent } from "#src/platforms/agent-file";
import { readConfig } from "#src/run/options/config";
import { loadPack, loadScenarios } from "#src/scenario/load";
import { folderWith } from "../support/cli.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const READERS = { scenario: (path) => loadScenarios([path]), pack: loadPack, agent: loadAgent, dialbench: readConfig };

const schemas = JSON.parse(JSON.stringify(jsonSchemas()));
const ajv = new Ajv({ schemas, allowUnionTypes: true });

/** As an editor does it: plain YAML, in which `0189` is a number. */
const complaints = (kind, yaml) => (ajv.validate(kind, parse(yaml, { merge: true })) ? "" : ajv.errorsText());
const read = (t, kind, yaml) => READERS[kind](join(folderWith(t, { [`${kind}.yaml`]: yaml }), `${kind}.yaml`));

test("the schemas accept every scenario, pack and agent file that comes with dialbench", () => {
  const kinds = new Set();
  for (const folder of ["scenarios", "examples"]) {
    for (const name of readdirSync(join(ROOT, folder), { recursive: true })) {
      if (!/\.ya?ml$/.test(name) || /(?:^|[\\/])\./.test(name)) continue;
      const yaml = readFileSync(join(ROOT, folder, name), "utf8");
      const { target, caller, assertions } = parse(yaml);
      const byContent = target ? "agent" : (caller || assertions) && "scenario";
      const kind = { "pack.yaml": "pack", "dialbench.yaml": "dialbench" }[basename(name)] ?? byContent;
      if (!kind) continue;
      assert.equal(complaints(kind, yaml), "", name);
      kinds.add(kind);
    }
  }
  for (const kind of ["scenario", "pack", "agent"]) assert.ok(kinds.has(kind), kind);
});

const scenarioWith = ({ top = "", step = "Hello.", rule = "says: hello" }) =>
  `id: 7\n${top}\ncaller:\n  facts: { last4: 0189, member: true }\n  steps:\n    - ${step}\nassertions:\n  - { id: a, ${rule} }`;
const packWith = (fields) => `name: p\nversion: 1.10\nschema: create table t (a int)\n${fields}`;

const SHORT_FORMS = {
  scenario: [
    { top: "conditions: office+loss=2%\nfollowTransfers: +14155550123" },
    { top: "conditions: { loss: 2%, delay: 300 ms, snr: 15dB, muffle: true, speed: 1.20 }" },
    { step: "dtmf: 0189" },
    { step: "silence: 2s" },
    { step: "{ say: 4821, interrupt: 1.5 s }" },
    { step: "{ when: anything else, steps: [Yes., { when: [a, 2], say: b }], otherwise: [No.] }" },
    { rule: "neverSays: 4821, until: { callerGave: last4, called: verify }" },
    { rule: "calls: { tool: freeze, with: { last4: 0189 } }" },
    { rule: "order: [freeze, { tool: replace }]" },
    { rule: "claim: { says: is frozen, needs: freeze }" },
    { rule: "heldAtMost: 30s" },
    { rule: "metric: responseLatencyMs.max<2000" },
  ].map(scenarioWith),
  pack: [
    packWith("seed: { t: [{ a: 1 }] }"),
    packWith("tools: [{ name: f, description: d, parameters: { a: integer, b: { enum: [1, 2] } }, sql: select 1 }]"),
  ],
  agent: [
    "target: 1001\ntrunk: 127.0.0.1:5080\ncodecs: PCMU,PCMA",
    "target: +14155550123\ntrunk: { uri: 127.0.0.1, user: 1001, password: 0123, from: +14155550100, callsPerSecond: 0.50 }",
    "target: 127.0.0.1:8765\nplatform: Pipecat\nconcurrency: '1'\ncommand: python bot.py",
    "target: ws://127.0.0.1:8765\ncommand: [python, 3]",
    "target: ws://127.0.0.1:8765\ncommand: { run: python bot.py, env: { DEBUG: true }, startTimeout: 90s }",
  ],
  dialbench: ["sipPort: 5060\nrtpPorts: 20000-20999\nmaxMinutes: '30'\ntrunk: 127.0.0.1\njudge: none"],
};

const MISTAKES = {
  scenario: [
    { top: "grup: simple" },
    { top: "conditions: { loss: 2 }" },
    { step: "sey: Hello." },
    { step: "silence: -1" },
    { step: "{ when: a, steps: [{ sey: b }] }" },
    { rule: "says: []" },
    { rule: "says: { a: b }" },
    { rule: "calls: { with: { a: b } }" },
    { rule: "hungUpBy: nobody" },
  ]
    .map(scenarioWith)
    .concat("id: a\ncaller: { steps: [Hello.] }", scenarioWith({}).replace("id: 7", "")),
  pack: ["name: p", packWith("tools: [{ name: f, description: d }]")],
  agent: ["name: a", "target: sip:a@127.0.0.1\ntrunk: { user: a }", "target: sip:a@127.0.0.1\ntools: all"],
  dialbench: ["sipport: 5060", "tts: [local]"],
};

for (const kind of Object.keys(READERS)) {
  test(`the ${kind} schema accepts the short forms that the reader does`, async (t) => {
    for (const yaml of SHORT_FORMS[kind]) {
      await read(t, kind, yaml);
      assert.equal(complaints(kind, yaml), "", yaml);
    }
  });

  test(`the ${kind} schema marks mistakes that the reader refuses`, async (t) => {
    for (const yaml of MISTAKES[kind]) {
      await assert.rejects(read(t, kind, yaml), { name: "InputError" }, yaml);
      assert.notEqual(complaints(kind, yaml), "", yaml);
    }
  });
}

test("fields carry help for the editor to show", () => {
  const { scenario, pack, dialbench } = schemas;
  const { caller, assertions } = scenario.properties;
  for (const { properties } of [scenario, caller, assertions.items, pack, dialbench]) {
    for (const [name, { description }] of Object.entries(properties)) assert.ok(description, name);
  }
});
