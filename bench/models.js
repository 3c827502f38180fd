/**
 * Holds a pack's calls in text, with a real model as the caller, Riley's brain and the judge.
 * Usage: models.js MODEL [PATH...] [--caller MODEL] [--brain MODEL] [--judge MODEL] [--turns N]
 * `--brain rules` puts the rule-based Riley in the model's place.
 */
import { parseArgs } from "node:util";
import { Bank } from "#src/agent/bank";
import { modelBrain } from "#src/agent/brains/language-model";
import { riley } from "#src/agent/riley";
import { ModelCaller } from "#src/caller/model/model-caller";
import { gradeCall } from "#src/grade/grade";
import { applyJudge } from "#src/grade/judge/judge";
import { openModel } from "#src/providers/model/open";
import { Services } from "#src/run/services";
import { loadScenarios } from "#src/scenario/load";
import { recordOf } from "../test/support/records.js";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { caller: text, brain: text, judge: text, turns: { ...text, default: "20" } },
});
const [spec = "", ...paths] = positionals;
const modelFor = (role) => openModel(values[role] ?? spec);
const [callerModel, judge] = [modelFor("caller"), modelFor("judge")];
const brainModel = values.brain === "rules" ? undefined : modelFor("brain");
const scenarios = await loadScenarios(paths.length > 0 ? paths : ["scenarios/card-support/complex/stolen-card.yaml"]);

class Ending extends Error {
  constructor(by, reason, detail) {
    super(detail);
    this.end = { by, reason, detail };
  }
}

/** A `Talk` whose other end is the caller. Each event takes one second of the record's time. */
function talkWith(caller, events, firstSentenceMs) {
  const pending = [];
  const add = (speaker, what) => {
    console.log(`  ${speaker}: ${what.text ?? what.digits}`);
    events.push({ type: "speech", speaker, ...what, startMs: events.length * 1000, endMs: events.length * 1000 + 900 });
    return what.text ?? what.digits;
  };
  const say = (words) => add("agent", { text: [...pending.splice(0), words].join(" ") });
  let turns = 0;

  async function answer(heard) {
    if (turns++ >= Number(values.turns)) throw new Ending("harness", "max-duration");
    const startMs = performance.now();
    const move = await caller.consider(heard);
    move.commit();
    if (move.kind === "hang-up") throw new Ending("caller", move.reason, move.detail);
    if (move.kind === "listen") return answer(undefined);
    if (move.action?.dtmf) return add("caller", { type: "dtmf", digits: move.action.dtmf });
    if (move.kind === "act") return add("caller", { text: move.action.say });
    const sentences = [];
    for await (const sentence of move.sentences) {
      if (sentences.push(sentence) === 1) firstSentenceMs.push(Math.round(performance.now() - startMs));
    }
    return add("caller", { text: sentences.join(" ") });
  }
  return { say, mention: (words) => pending.push(words), ask: (words) => answer(say(words)) };
}

async function tryScenario({ scenario, pack: { pack } }, { router, baseUrl }, databases) {
  console.log(scenario.id);
  const database = await databases.create({ schema: pack.schema, seeds: [pack.seed, scenario.seed].filter(Boolean) });
  const [events, firstSentenceMs] = [[], []];
  const onEvent = (event) => {
    console.log(`  tool: ${event.name} ${JSON.stringify(event.arguments)}`);
    events.push({ ...event, startMs: events.length * 1000, atMs: events.length * 1000 });
  };
  const log = router.open({ id: "text", hosted: { tools: pack.tools, database }, onEvent });
  const caller = new ModelCaller(scenario.caller, callerModel);
  const talk = talkWith(caller, events, firstSentenceMs);
  const brain = brainModel ? modelBrain({ model: brainModel, ...pack }) : (_, url) => riley(talk, new Bank(url));

  let end = { by: "agent", reason: "hung-up" };
  try {
    talk.say(await brain(talk, `${baseUrl}/v1/calls/text`, new AbortController().signal));
  } catch (error) {
    end = error.end ?? { by: "harness", reason: "harness-error", detail: error.message };
  }
  await log.close();
  const record = recordOf(events, { end: { ...end, atMs: events.length * 1000 }, database: await database.snapshot() });
  const context = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0, query: (sql) => database.query(sql) };
  const byRules = await gradeCall(record, scenario, context);
  const grade = await applyJudge(byRules, record, scenario, pack.policy, judge, context);
  await database.drop();
  for (const { id, verdict, decidedBy, reason, rule } of grade.assertions) {
    console.log(`  ${verdict} ${id}, by the ${decidedBy}${rule ? ` (rule: ${rule.verdict})` : ""}: ${reason}`);
  }
  console.log({ end, caller: await caller.review(record), judge: grade.judge, firstSentenceMs });
  return grade.passed;
}

const services = new Services();
try {
  const [http, databases] = await Promise.all([services.http({ host: "127.0.0.1", port: 0 }), services.databases()]);
  let passed = 0;
  for (const loaded of scenarios) passed += Number(await tryScenario(loaded, http, databases));
  console.log(`${passed} of ${scenarios.length} calls passed`);
} finally {
  await services.close();
}
