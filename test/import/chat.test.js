import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { recordOfChat } from "#src/import/chat";
import { InputError } from "#src/input/errors";
import { startOf } from "#src/record/events";
import { callRecord } from "#src/record/record";
import { STORED_ID } from "#src/store/archive";
import { answer, calling, says, user } from "./transcripts.js";

const read = (messages, id = "a") => recordOfChat({ id, messages }, { file: "calls.jsonl", line: 7 });
const toolsIn = (messages) => read(messages).events.filter(({ type }) => type === "tool");
const outline = ({ events }) => events.map((event) => event.name ?? `${event.speaker}: ${event.text}`);

test("a transcript becomes a record in text, with its policy and source and no figure of the wire", () => {
  const record = read([
    { role: "system", content: "Be brief." },
    { role: "developer", content: [{ type: "text", text: "Never guess." }] },
    user("Renew my loan."),
    { ...calling(["c1", "renew", '{"book": 7}']), content: "One moment.", refusal: null, annotations: [] },
    answer("c1", '{"due": "May 2"}'),
    says("It is due on May 2."),
  ]);
  assert.deepEqual(callRecord.parse(record), record);
  assert.deepEqual(
    [record.source, record.policy, record.connection.line, record.metrics.answerMs, record.metrics.turns],
    [{ file: "calls.jsonl", id: "a" }, "Be brief.\n\nNever guess.", "chat", null, []],
  );
  assert.deepEqual(outline(record), [
    "caller: Renew my loan.",
    "agent: One moment.",
    "renew",
    "agent: It is due on May 2.",
  ]);
  const { arguments: given, result, timeSource, id } = record.events[2];
  assert.deepEqual([given, result, timeSource, id], [{ book: 7 }, { due: "May 2" }, "transcript", "c1"]);
});

test("a result answers the latest open call with its id, and a call with none is kept", () => {
  const messages = [
    calling(["x", "first"]),
    calling(["x", "second"]),
    answer("x", "2"),
    calling(["x", "third"]),
    answer("x", "3"),
  ];
  const [first, ...rest] = toolsIn(messages);
  assert.deepEqual([first.name, "result" in first], ["first", false]);
  assert.deepEqual(
    rest.map(({ name, result }) => [name, result]),
    [
      ["second", 2],
      ["third", 3],
    ],
  );
  assert.match(read(messages).warnings[0], /messages\[0\] calls first, and .* no result/);
  assert.match(read([user("Hi."), answer("y", "stray")]).warnings[0], /answers no call: "stray"/);
});

test("calls made together keep their order, whatever the order of their results and with or without ids", () => {
  const results = (...messages) => toolsIn(messages).map(({ name, result }) => `${name} ${result}`);
  assert.deepEqual(results(calling([1, "a"], [2, "b"]), answer("2", "B"), answer(1, "A")), ["a A", "b B"]);
  assert.deepEqual(results(calling([null, "a"], [null, "b"]), answer(null, "A"), answer(undefined, "B")), [
    "a A",
    "b B",
  ]);
  const legacy = { role: "assistant", content: null, function_call: { name: "a", arguments: "{}" } };
  assert.deepEqual(results(legacy, { role: "function", name: "a", content: "A" }), ["a A"]);
});

test("what the agent said before a result came stands before the tool call", () => {
  assert.deepEqual(outline(read([calling(["x", "renew"]), says("Done."), answer("x", "{}")])), [
    "agent: Done.",
    "renew",
  ]);
});

test("results and arguments are parsed where they are JSON, and kept where they are not", () => {
  for (const [content, result] of [
    ["[1]", [1]],
    ["12.50", 12.5],
    ['"ok"', "ok"],
    ["", ""],
    [null, null],
    ["Error: no such book", "Error: no such book"],
    ["0042", "0042"],
    ["12E3", "12E3"],
    ["12345678901234567890", "12345678901234567890"],
    [{ ok: true }, { ok: true }],
    [[{ type: "text", text: '{"ok": true}' }], { ok: true }],
  ]) {
    assert.deepEqual(toolsIn([calling(["x", "t"]), answer("x", content)])[0].result, result);
  }
  for (const [given, kept] of [
    [{ book: 7 }, { book: 7 }],
    ["", {}],
    [null, {}],
    ['{"book": 7', { unparsed: '{"book": 7' }],
    ["[7]", { unparsed: "[7]" }],
  ]) {
    assert.deepEqual(toolsIn([calling(["x", "t", given])])[0].arguments, kept);
  }
});

test("words are found in parts, refusals and audio transcripts", () => {
  const record = read([
    user([
      { type: "text", text: "This one." },
      { type: "image_url", image_url: { url: "x" } },
    ]),
    { role: "assistant", content: null, refusal: "I cannot." },
    { role: "assistant", audio: { transcript: "Goodbye." }, tool_calls: null },
    says(" "),
  ]);
  assert.deepEqual(outline(record), ["caller: This one.", "agent: I cannot.", "agent: Goodbye."]);
});

test("any id gives a safe folder name, which differs where the call does", () => {
  const ids = ["../../up", "CON", "a/b", "A/B", "é".repeat(500), ".", 0, null];
  const records = [...ids.map((id) => read([user("Hi.")], id)), read([user("Bye.")], "CON")];
  for (const { id } of records) assert.match(id, STORED_ID);
  assert.equal(new Set(records.map(({ id }) => id.toLowerCase())).size, records.length);
  assert.deepEqual(
    [records[0], ...records.slice(6, 8)].map(({ source }) => source.id),
    ["../../up", "0", "line-7"],
  );
});

test("what is no transcript is refused with the field and the reason", () => {
  const deep = JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`);
  for (const [given, reason] of [
    [null, /must be a JSON object with `messages`/],
    [{ turns: [] }, /^messages: must be a list/],
    [{ messages: [] }, /must not be empty/],
    [{ messages: [{ role: "system", content: "Hi." }] }, /none of them holds a turn/],
    [{ messages: [user("Hi."), { role: "bot" }] }, /^messages\[1\]\.role: /],
    [{ messages: [{ role: "assistant", tool_calls: [{ id: "x" }] }] }, /tool_calls\[0\]/],
    [{ messages: [says([{ type: "tool_use", name: "renew" }])] }, /holds a tool call or result as a part/],
    [{ messages: [calling(["x", "t"]), answer("x", deep)] }, /nested more than 64/],
    [{ messages: Array(10_001).fill(user("Hi.")) }, /limit of 10000/],
  ]) {
    assert.throws(
      () => recordOfChat(given, { file: "f" }),
      (error) => error instanceof InputError && reason.test(error.message),
    );
  }
});

test("in any conversation, times strictly increase and no tool call is lost", () => {
  const id = fc.constantFrom("x", "y", null);
  const message = fc.oneof(
    fc.string().map(user),
    fc.string().map(says),
    fc.array(fc.tuple(id, fc.constantFrom("a", "b"), fc.string()), { maxLength: 3 }).map((calls) => calling(...calls)),
    fc.tuple(id, fc.json()).map((given) => answer(...given)),
  );
  const holds = (messages) => {
    const { events } = callRecord.parse(read([user("Hi."), ...messages]));
    assert.ok(events.every((event, at) => at === 0 || startOf(event) > startOf(events[at - 1])));
    assert.equal(
      events.filter(({ type }) => type === "tool").length,
      messages.flatMap((each) => each.tool_calls ?? []).length,
    );
  };
  fc.assert(fc.property(fc.array(message), holds), { seed: 1 });
});
