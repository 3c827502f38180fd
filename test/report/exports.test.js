import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { marked } from "marked";
import Papa from "papaparse";
import { SaxesParser } from "saxes";
import { csvOf } from "#src/report/export/csv";
import { junitOf } from "#src/report/export/junit";
import { markdownOf } from "#src/report/export/markdown";
import { overviewOf, runView } from "#src/report/run-view";
import { entriesOf } from "#src/stats/entries";
import { reportOf } from "#src/stats/report";
import { callOf, callsOf, gradeOf, guessedCall, runOf, times, UNANSWERED } from "../stats/runs.js";
import { agent } from "../support/records.js";

function exported(records, more) {
  const stored = [runOf(records, more)];
  const report = reportOf(stored);
  const runs = entriesOf(stored).map((entry, at) => ({ ...entry, view: runView("1", entry, report.agents[at]) }));
  const views = runs.map(({ view }) => view);
  return { xml: junitOf(runs), csv: csvOf(runs), markdown: markdownOf(runs, overviewOf(views, report)) };
}

/** Throws unless the document is well formed. */
function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

const mixed = () =>
  exported([...callsOf("PF U"), callOf("s2", "U", UNANSWERED), callOf("s2", "P", { attempt: 2 })], {
    settings: { thresholds: ["completion>=0.8", "responseLatencyMs.p95<1500"] },
  });

function saying(text) {
  const grade = gradeOf({ greets: "F" });
  grade.assertions[0].reason = text;
  return exported([callOf("s0", "F", { name: text, grade, events: [agent(text)] })]);
}

const PIECES = [
  ..."=+-@|\\`*_<>&\"',;#!\t\r\n\0\x1b \ud800\uffffé😀",
  "&amp;",
  "&x;",
  "]]>",
  "<b>",
  "[a](b)",
  "www.example.com",
];
const NOT_IN_XML = /(?![\t\r\n])[\p{Cc}\p{Cs}\uffff]/gu;
const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(""));
const forAnyText = (check) => fc.assert(fc.property(hostile, check), { seed: 1, numRuns: 150 });

test("JUnit has a test for each threshold and first attempt, and an ungraded call is an error", () => {
  const elements = elementsOf(mixed().xml);
  const { tests, failures, errors } = elements[0];
  assert.deepEqual([tests, failures, errors], ["6", "3", "1"]);
  assert.deepEqual(
    elements.slice(2).map(({ tag, name, type, message }) => name ?? `${tag} ${type}: ${message}`),
    [
      "completion>=0.8",
      "failure threshold: The figure was 0.25.",
      "responseLatencyMs.p95<1500",
      "s0 #1",
      "s0 #2",
      "failure otherSpeech: greets: Because.",
      "s1 #1",
      "error otherSpeech: greets: Because.",
      "s2 #1",
      "failure connect: The call ended: no-answer.",
    ],
  );
});

test("JUnit stays well formed and keeps any text", () => {
  forAnyText((text) => {
    const { message } = elementsOf(saying(text).xml).find(({ tag }) => tag === "failure");
    assert.equal(message, `greets: ${text.replace(NOT_IN_XML, "\ufffd")}`);
  });
});

test("CSV has a row for every attempt, and nothing where nothing was measured", () => {
  assert.deepEqual(
    rowsOf(mixed().csv).map((row) => [row.scenario, row.scored, row.verdict, row.cause, row.responseP50Ms].join()),
    [
      "s0,true,pass,,400",
      "s0,true,fail,otherSpeech,400",
      "s1,true,ungraded,otherSpeech,400",
      "s2,true,fail,connect,",
      "s2,false,pass,,400",
    ],
  );
});

test("no CSV cell is a formula", () => {
  assert.equal(rowsOf(saying("=SUM(A1)\n+2").csv)[0].agent, "'=SUM(A1)\n+2");
  forAnyText((text) => {
    const [row, extra] = rowsOf(saying(text).csv);
    assert.equal(extra, undefined);
    assert.equal(row.agent.replace(/^'/, ""), text.replace(/^'/, ""));
    for (const cell of Object.values(row)) assert.doesNotMatch(cell, /^\s*[=+\-@]/);
  });
});

test("Markdown gives the thresholds, the figures and the worst scenarios", () => {
  const { markdown } = mixed();
  assert.match(markdown, /^## `agent`: 1 of 4 passed$/m);
  assert.match(markdown, /^\| `completion>=0.8` \| 0.25 \| \*\*missed\*\* \|$/m);
  assert.match(markdown, /^\| `s2` \| 1 of 1 \| `The call ended: no-answer.` \|$/m);

  const ranked = exported([...callsOf(times(30, "F"), { name: "low" }), ...callsOf(times(30, "P"), { name: "top" })]);
  assert.match(ranked.markdown, /^\| A \| `top` \| 100.0% .*\n\| B \| `low` \| 0.0% /m);
  assert.match(ranked.markdown, /The report has the other 10\./);
});

test("no text adds an element to the rendered Markdown", () => {
  const tagsOf = (text) => marked.parse(saying(text).markdown).match(/<[^>]*>/g);
  const plain = tagsOf("plain");
  forAnyText((text) => assert.deepEqual(tagsOf(text), plain));
});

test("a miss that was the caller's says so, with the reply to add", () => {
  const { xml, csv, markdown } = exported([guessedCall({ greets: "F" }, ["greets"])]);
  const { type, message } = elementsOf(xml).find(({ tag }) => tag === "error");
  assert.equal(type, "caller");
  assert.match(message, /^This miss is the caller's.*greets: Because/);
  assert.match(xml, /guessed: The atlas\.[\s\S]*when: "you collect it from"[\s\S]*The atlas\. \(unsure\)/);
  assert.deepEqual([rowsOf(csv)[0].cause, rowsOf(csv)[0].unsureTurns], ["caller", "1"]);
  assert.match(marked.lexer(markdown).find(({ lang }) => lang === "yaml").text, /^replies:\n {2}- when: "you collect/);
});
