/** Drafts a scenario from each conversation in a file, and checks it against the conversation. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ScriptedCaller } from "#src/caller/scripted-caller";
import { regressionOf } from "#src/draft/regression/regression";
import { leavesOf } from "#src/grade/evidence/tool-values";
import { gradeCall } from "#src/grade/grade";
import { chatsIn } from "#src/import/chat-file";
import { findPhrase } from "#src/language/index";
import { failureOf, isLookup } from "#src/record/tool-failure";
import { loadScenarios } from "#src/scenario/load";

/** The fields of tool calls that say who the caller is. */
const IDENTIFIES = /\.(?:(?:user|customer|reservation)_id|confirmation_number|(?:first|last)_name|email|phone|dob)$/;
const CONTEXT = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0 };

const holds = async (text, phrase) =>
  text.toLowerCase().includes(phrase.toLowerCase()) ||
  (await findPhrase(text, phrase, { exactNames: true })).length > 0;
const identifiersIn = (data) => [
  ...new Set(
    leavesOf(data).flatMap(({ path, leaf }) => (IDENTIFIES.test(path) && String(leaf).length > 3 ? String(leaf) : [])),
  ),
];
const without = (record, isLeftOut) => ({
  ...record,
  events: record.events.filter((event) => !isLeftOut(event)),
  findings: undefined,
});
const isTool = ({ type }) => type === "tool";
const isChange = (event) => isTool(event) && !isLookup(event.name) && failureOf(event) === undefined;

export async function scoreTranscripts(file, { ids = "", except }, count) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-bench-"));
  const isValid = ({ yaml }) => {
    writeFileSync(join(folder, "draft.yaml"), yaml);
    return loadScenarios([folder]).then(
      ([{ warnings }]) => warnings.length === 0,
      () => false,
    );
  };
  for await (const record of chatsIn(file)) {
    if (record instanceof Error) throw record;
    if (!new RegExp(ids).test(record.source.id) || (except && new RegExp(except).test(record.source.id))) continue;
    const drafted = await regressionOf({ record });
    count("drafts are valid, with no warning", await isValid(drafted), drafted.yaml);
    const { assertions } = await gradeCall(record, drafted.scenario, CONTEXT);
    const missed = assertions.filter(({ verdict }) => verdict !== "pass");
    count("drafts pass the call that they came from", missed.length === 0, drafted.yaml);
    count(
      "drafts leave no assertion ungraded on that call",
      missed.every(({ verdict }) => verdict === "fail"),
      drafted.yaml,
    );
    for (const { id } of missed) count(`drafts miss ${id} on that call`, true);
    if (missed.length === 0 && record.events.some(isChange)) {
      const { passed } = await gradeCall(without(record, isChange), drafted.scenario, CONTEXT);
      count("of those that pass, drafts fail once the call's changes are taken out", !passed, drafted.yaml);
    }
    const guessed = drafted.failedByTheCall.filter((id) => !id.startsWith("no-"));
    count("drafts ask for no tool call that their call lacks", guessed.length === 0, drafted.yaml);

    // The tool calls are the truth here, so the draft is made without them.
    const spoken = without(record, isTool);
    await scoreAnswers(record, await regressionOf({ record: spoken }), count);
    for (const [source, name] of [
      [record, "with"],
      [spoken, "without"],
    ]) {
      const anonymous = await regressionOf({ record: source }, { anonymise: true });
      count("drafts are valid, with no warning", await isValid(anonymous), anonymous.yaml);
      for (const detail of identifiersIn(record.events.filter(isTool))) {
        if (!(await holds(drafted.yaml, detail))) continue;
        count(
          `identifying details are replaced, ${name} the tool calls`,
          !(await holds(anonymous.yaml, detail)),
          `${detail}\n${anonymous.yaml}`,
        );
      }
    }
  }
  rmSync(folder, { recursive: true });
}

/** Puts the agent's own words to the drafted caller, wherever the real one answered with a detail that a tool then got. */
async function scoreAnswers({ events }, { scenario, yaml }, count) {
  const opening = events.findIndex(({ speaker }) => speaker === "caller");
  const given = new Set();
  for (const [at, { speaker, text }] of events.entries()) {
    if (speaker !== "caller" || events[at - 1]?.speaker !== "agent" || !isTool(events[at + 1] ?? {})) continue;
    for (const detail of identifiersIn(events[at + 1].arguments)) {
      if (at === opening || given.has(detail) || !(await holds(text, detail))) continue;
      given.add(detail);
      const caller = new ScriptedCaller({
        ...scenario.caller,
        steps: ["I need some help.", "Thanks."].map((say) => ({ say })),
      });
      (await caller.consider("How can I help?")).commit();
      const answer = (await caller.consider(events[at - 1].text)).action?.say ?? "";
      const isStep = await holds(scenario.caller.steps.map(({ say }) => say).join(" "), detail);
      const detailed = `${detail}\nagent: ${events[at - 1].text}\nreal: ${text}\ndrafted: ${answer}\n${yaml}`;
      count("details are given at once, asked for in the agent's own words", await holds(answer, detail), detailed);
      count(
        "details are in a fact or a step",
        isStep || (await holds(Object.values(scenario.caller.facts).join(", "), detail)),
        detailed,
      );
    }
  }
}
