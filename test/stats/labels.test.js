import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Papa from "papaparse";
import { taskOf } from "#src/stats/label-tasks";
import { readLabels, sheetOf, writeLabelSheet } from "#src/stats/labels";
import { folderWith } from "../support/cli.js";
import { recordOf } from "../support/records.js";

const fileWith = (t, content) => join(folderWith(t, content === undefined ? {} : { "l.csv": content }), "l.csv");
const read = async (path) =>
  (await readLabels(path)).map(({ call, assertion, label }) => `${call} ${assertion} ${label}`);

test("a label file reads the same however a spreadsheet saved it", async (t) => {
  const saved = {
    plain: "call,assertion,label\nc1,a,pass\nc1,b,fail\nc2,a,\n",
    "Excel, UTF-8": '\uFEFFcall,assertion,label,transcript\r\nc1,a,Pass,"one\ntwo"\r\nc1,b,FAIL,\r\n,,,\r\n',
    "Excel, Windows-1252": Buffer.from(
      'call;assertion;transcript;label\r\nc1;a;"café, a;b";1\r\nc1;b;;0\r\n',
      "latin1",
    ),
    "Excel, Macintosh": "call,assertion,label\rc1,a,yes\rc1,b,no",
    Numbers: 'labels: Table 1\n,Label,Call,Assertion\n,"pass ",c1,a\n,fail,c1,b\n',
    "Sheets, with tick boxes": "call\tassertion\tlabel\nc1\ta\tTRUE\nc1\tb\tFALSE",
    "two files joined": "call,assertion,label\nc1,a,pass\n\uFEFFcall,assertion,label\nc1,b,fail\n",
  };
  for (const [name, content] of Object.entries(saved)) {
    assert.deepEqual(await read(fileWith(t, content)), ["c1 a pass", "c1 b fail"], name);
  }
});

test("a label file that cannot be trusted is refused with its row", async (t) => {
  for (const [content, message] of [
    ['call,assertion,label,note\nc1,a,pass,"two\nlines"\nc1,b,pas\n', /row 3: the label "pas" must be pass, fail or/],
    ["call,assertion,label\n,a,pass\n", /row 2: has a label but no call/],
    ['call,assertion,note,label\nc1,a,"open,pass\nc1,b,,fail\n', /row 2: Quoted field unterminated/],
    ["call,assertion,label,label\nc1,a,pass,fail\n", /two columns named "label"/],
    [Buffer.from("call,assertion,label\n", "utf16le"), /saved as CSV, in UTF-8/],
  ]) {
    await assert.rejects(readLabels(fileWith(t, content)), { name: "InputError", message });
  }
});

test("no cell is a formula or too long for Excel, whichever delimiter the spreadsheet expects", async (t) => {
  const path = fileWith(t);
  const texts = ["=1+1", "+1\n=2", " -1", "@SUM(A1)", 'fine;=1;"=2', "x".repeat(40_000)];
  const taskWith = (text) => ({ call: "c1", transcript: text, statements: [{ assertion: "a", statement: text }] });
  await writeLabelSheet(path, texts.map(taskWith));
  const sheet = readFileSync(path, "utf8");
  const cells = Papa.parse(sheet, { delimiter: "," }).data.flat();
  assert.ok(cells.includes("'=1+1") && cells.every((cell) => cell.length < 32_767));
  for (const cell of [...cells, ...sheet.split(/[;\n]/)]) assert.doesNotMatch(cell, /^[\s"]*[=+\-@]/);
});

test("labels that are written as a sheet are read back whole", async (t) => {
  const label = { call: "c2", assertion: "a", label: "unsure", labeller: "=a model", note: 'says "hm", twice' };
  const fresh = fileWith(t, sheetOf([label]));
  assert.deepEqual(await readLabels(fresh), [{ ...label, place: `${fresh}: row 2` }]);
});

test("a labeller who is asked about the database is shown its final rows", () => {
  const assertions = [
    { id: "frozen", sql: "select status from cards", equals: [{ status: "frozen" }] },
    { id: "polite", says: ["thank you"] },
  ];
  const entry = { run: { scenarios: [{ id: "s", caller: { facts: {} }, assertions }] } };
  const record = { ...recordOf([]), scenario: { id: "s" }, database: { cards: [{ status: "active" }] } };
  const shownFor = (id) => taskOf({ entry, record, verdicts: new Map([[id, "pass"]]) }).transcript;
  assert.match(shownFor("frozen"), /\nTable cards after the call: \[\{"status":"active"\}\]$/);
  assert.doesNotMatch(shownFor("polite"), /cards/);
});
