import assert from "node:assert/strict";
import { test } from "node:test";
import { readArguments } from "#src/database/arguments";
import { sameCaller } from "#src/input/caller-number";
import { placeholders, splitStatements } from "#src/input/sql-text";
import { toolDefinition } from "#src/input/tool-definition";
import { cards, hotel, toolWith } from "../tools/fixtures.js";

test("a definition stored as JSON parses again to itself", () => {
  for (const tool of [...cards.tools, ...hotel.tools]) {
    assert.deepEqual(toolDefinition.parse(JSON.parse(JSON.stringify(tool))), tool);
  }
});

test("casts, strings, names, comments and slices hold no parameter", () => {
  const sql = `select :a::text, ':b '' :c', E'\\' :d', ":e", $x$ :f $$ :g $x$, list[i:j], cost$1 -- :h
    /* :i /* :j */ :k */ where x=:l and :a`;
  assert.deepEqual(placeholders(sql), [":a", ":l"]);
});

test("statements end only at a bare semicolon", () => {
  assert.deepEqual(splitStatements("\uFEFF-- a;\r\nSelect ';';;\r\n\r\ndo $$ a; b $$; /* ; */"), [
    { text: "Select ';'", line: 2, command: "select" },
    { text: "do $$ a; b $$", line: 4, command: "do" },
  ]);
});

for (const [fields, path, message] of [
  [{ sql: ["select 1", "select :missing"] }, ["sql", 1], /:missing.*not among/],
  [{ sql: "select :constructor" }, ["sql", 0], /not among/],
  [{ sql: "select $1" }, ["sql", 0], /by its name/],
  [{ sql: "select 1; commit" }, ["sql", 0], /"commit"/],
  [{ sql: "-- later" }, ["sql", 0], /no statement/],
  [{ refusals: [{ when: ":missing > 1", error: "No." }] }, ["refusals", 0, "when"], /:missing/],
  [{ refusals: [{ when: "select 1", error: "No." }] }, ["refusals", 0, "when"], /one condition/],
  [{ parameters: { n: { type: "integer", enum: [1] } } }, ["parameters", "n", "enum"], /string/],
  [{ parameters: { "a b": "string" } }, ["parameters", "a b"], /letters/],
  [{ return: "rows" }, [], /return/],
]) {
  test(`refuses ${JSON.stringify(fields)}`, () => {
    const { issues } = toolDefinition.safeParse({ name: "t", description: "T.", sql: "select 1", ...fields }).error;
    assert.equal(issues.length, 1);
    assert.deepEqual(issues[0].path, path);
    assert.match(issues[0].message, message);
  });
}

test("arguments are read with or without quotes, and every mistake is named", () => {
  const parameters = { word: "string", count: "integer", flag: "boolean", size: { enum: [1, 2], optional: true } };
  const tool = toolWith("select 1", { parameters });
  assert.deepEqual(readArguments(tool, { word: 12, count: "3", flag: "false", size: 2 }), {
    values: { word: "12", count: 3, flag: false, size: "2" },
    error: undefined,
  });
  assert.deepEqual(readArguments(tool, { word: null, count: 1.5, flag: 1, size: 3, more: 1 }).error.split("; "), [
    "more is not an argument of tool",
    "word is required",
    "count must be a whole number that fits 32 bits",
    "flag must be true or false",
    "size must be one of: 1, 2",
  ]);
});

test("a caller's number matches however it is written", () => {
  const forms = ["14155550100", "(415) 555-0100", "001 415.555.0100", "tel:+1-415-555-0100", "<sip:4155550100@h:50>"];
  for (const form of forms) assert.ok(sameCaller("+14155550100", form), form);
  for (const form of ["020 7946 0000", "+44 (0)20 7946 0000"]) assert.ok(sameCaller("+442079460000", form), form);
  for (const form of ["+14155550101", "0100", "5550100", "+4155550100", "", "anonymous"]) {
    assert.ok(!sameCaller("+14155550100", form), form);
  }
});
