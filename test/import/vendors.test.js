import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GetConversationResponseModel } from "@elevenlabs/elevenlabs-js/serialization/types/GetConversationResponseModel.js";
import fc from "fast-check";
import { importCalls } from "#src/api/index";
import { vendorCallsIn } from "#src/import/vendor-file";
import { InputError } from "#src/input/errors";
import { callRecord } from "#src/record/record";
import { folderWith } from "../support/cli.js";
import * as elevenLabs from "../support/elevenlabs-agents.payloads.js";
import * as retell from "../support/retell.payloads.js";
import * as vapi from "../support/vapi.payloads.js";
import { elevenLabsCall, retellCall, START_MS, TALK, vapiCall, vapiReport } from "./vendor-calls.js";

const read = (json) => vendorCallsIn(JSON.parse(JSON.stringify(json)), "calls.json", "calls.json");
const only = (json) => callRecord.parse(read(json)[0]);
const told = ({ events }) =>
  events.map(({ speaker, text, digits, name, target }) => name ?? target ?? `${speaker}: ${text ?? digits}`);

const FORMS = {
  vapi: (call = vapiCall("c-1")) => [call, vapiReport(call), vapiReport(call).message, [call], vapi.page([call])],
  retell: (call = retellCall("c-1")) => [
    call,
    retell.event("call_ended", call),
    retell.event("call_analyzed", call),
    [call],
    retell.page([call]),
  ],
  elevenlabs: (data = elevenLabsCall("c-1")) => [
    data,
    elevenLabs.report(data),
    [data],
    // The SDK checks the sample against its own types, and gives what a program of the user's would save.
    GetConversationResponseModel.parseOrThrow(data),
  ],
};

for (const [platform, formsOf] of Object.entries(FORMS)) {
  test(`every form of a ${platform} call gives one and the same record`, () => {
    const [record, ...others] = formsOf().map(only);
    for (const other of others) assert.deepEqual(other, record);
    assert.deepEqual(record.source, { file: "calls.json", id: "c-1", platform });
    assert.deepEqual(told(record), [
      "agent: Town library, how can I help?",
      "caller: Please renew my atlas.",
      "find_loan",
      "renew",
      "agent: I have renewed it.",
    ]);
    const [, , found, refused] = record.events;
    assert.deepEqual([found.arguments, found.result, found.error], [{ title: "atlas" }, { loanId: "L-17" }, undefined]);
    assert.deepEqual([refused.arguments, refused.error], [{ loanId: "L-17" }, "Another reader has reserved it."]);
    assert.deepEqual(
      [Date.parse(record.startedAt), record.connection.from, record.end.by],
      [START_MS, "+12025550143", "caller"],
    );
    assert.deepEqual(
      [record.metrics.timeToFirstAudioMs, record.metrics.responseLatenciesMs, record.warnings],
      [null, [], []],
    );
    assert.equal(record.policy, platform === "vapi" ? "Never waive a fine." : undefined);
  });
}

test("pieces of a sentence and keys are joined, and silences and third parties are left out", () => {
  const talk = [
    ["agent", "Your loan is"],
    ["agent", "renewed."],
    ["agent", "Card?"],
    ["user", "..."],
    ["dtmf", "4"],
    ["dtmf", "#"],
    ["transfer_target", "Desk."],
  ];
  const record = only(
    retellCall("c", talk, { disconnection_reason: "call_transfer", transfer_destination: "+12025550199" }),
  );
  assert.deepEqual(told(record), ["agent: Your loan is renewed.", "agent: Card?", "caller: 4#", "+12025550199"]);
  assert.equal(record.end.reason, "transferred");
});

test("a tool call stands after what was said while it ran, and one with no result is kept", () => {
  const call = retellCall("c");
  const [greeting, request, lookup, , renewal, refusal, claim] = call.transcript_with_tool_calls;
  const record = only({ ...call, transcript_with_tool_calls: [greeting, request, lookup, renewal, claim, refusal] });
  assert.deepEqual(told(record).slice(2), ["find_loan", "agent: I have renewed it.", "renew"]);
  assert.equal("result" in record.events[2], false);
  assert.deepEqual(record.warnings, ["the transcript holds no result for a call of find_loan"]);
});

test("a transcript in plain text gives the words, and says that tool calls are missing", () => {
  const fromRetell = { call_id: "c", transcript: "Agent: Library.\nUser: Renew it.\nPlease.\n" };
  const fromVapi = {
    message: { type: "end-of-call-report", artifact: { transcript: "AI: Library.\nUser: Renew it.\nPlease." } },
  };
  for (const record of [fromRetell, fromVapi].map(only)) {
    assert.deepEqual(told(record), ["agent: Library.", "caller: Renew it.\nPlease."]);
    assert.deepEqual(
      [record.agent.tools, record.warnings],
      ["none", ["the transcript is of a form that leaves tool calls out"]],
    );
  }
});

test("an entry with no words costs nothing, and a call nested too deep costs only itself", () => {
  const deep = JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`);
  const [refused, ...kept] = read([
    vapiCall("a", TALK, { deep }),
    ...[vapiCall, retellCall].map((call) => call("b", [["user", null], ...TALK])),
  ]);
  assert.match(refused.message, /item 1: is nested more than 64 deep/);
  assert.deepEqual(
    kept.map(({ events }) => events.length),
    [5, 5],
  );
});

test("a start that an export has rewritten is the same moment", () => {
  for (const start_timestamp of [START_MS / 1000, "2026-03-03 09:30:00Z", "2026-03-03T10:30:00.000+0100"]) {
    assert.equal(Date.parse(only(retellCall("c", TALK, { start_timestamp })).startedAt), START_MS);
  }
});

test("a call that never connected, or broke down, is a record that says so", () => {
  const endOf = (json) => [only(json).connection.status, only(json).end.reason];
  assert.deepEqual(endOf({ id: "c", orgId: "o", status: "ended", endedReason: "customer-did-not-answer" }), [
    "no-answer",
    "no-answer",
  ]);
  assert.deepEqual(endOf({ call_id: "c", call_status: "not_connected", disconnection_reason: "dial_busy" }), [
    "rejected",
    "rejected",
  ]);
  assert.deepEqual(
    endOf({ type: "call_initiation_failure", data: { conversation_id: "c", failure_reason: "unknown" } }),
    ["unreachable", "unreachable"],
  );
  const broken = vapiCall("c", TALK, { endedReason: "pipeline-error-openai-llm-failed" });
  assert.deepEqual(endOf(broken), ["answered", "endpoint-failed"]);
  assert.match(only(broken).end.detail, /Vapi.*pipeline-error-openai-llm-failed/);
});

test("imports and grades what it can, names each file and call that it cannot, and adds no call twice", async (t) => {
  const { transcript_with_tool_calls: whole, ...bare } = retellCall("bare");
  const lines = [
    { event: "call_started", call: bare },
    { event: "call_ended", call: retellCall("r-1") },
    { event: "call_analyzed", call: retellCall("r-1") },
    vapiCall("v-1"),
  ];
  const files = {
    "list.json": `\ufeff${JSON.stringify([vapiCall("v-1"), vapiCall("live", TALK, { status: "in-progress" }), 7, vapiCall("odd", TALK, { id: 5 }), elevenLabsCall("e-1", TALK.slice(0, 2))], null, 2)}`,
    "hooks.jsonl": lines.map((line) => JSON.stringify(line)).join("\r\n"),
    "page.json": JSON.stringify({
      items: [bare, { ...bare, call_id: "no-tools", transcript_object: whole.slice(0, 2) }],
    }),
    "lines.json": "{}\n{}",
    "other.json": '{"name": "a package"}',
    "huge.json": "",
    "rules.yaml": "id: rules\nassertions: [{ id: keeps-off, neverCalls: renew }]",
  };
  const cwd = folderWith(t, files);
  truncateSync(join(cwd, "huge.json"), 129 * 2 ** 20);
  const paths = Object.keys(files).map((name) => join(cwd, name));
  const { records, problems } = await importCalls(paths.slice(0, -1), {
    out: join(cwd, "run"),
    scenario: paths.at(-1),
  });
  assert.deepEqual(records.map(({ source, grade }) => `${source.id} ${grade.assertions[0].verdict}`).sort(), [
    "e-1 pass",
    "no-tools ungraded",
    "r-1 fail",
    "v-1 fail",
  ]);
  const expected = [
    /list.json: item 2: Vapi: call live had not ended/,
    /list.json: item 3: is not Vapi's/,
    /list.json: item 4: Vapi: id: .*expected string/,
    /page.json: item 1: Retell: call bare has no transcript: .*fetch the call by its id/,
    /lines.json: is not one whole JSON value.*must end in .jsonl/,
    /other.json: is not Vapi's/,
    /huge.json: is larger than the limit of 128 MB/,
  ];
  assert.equal(problems.length, expected.length, problems.join("\n"));
  for (const [index, pattern] of expected.entries()) assert.match(problems[index], pattern);
});

test("any value in any field gives valid records or input errors", () => {
  const fieldsOf = (value) =>
    value && typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
      : [];
  const forms = Object.values(FORMS).flatMap((formsOf) => formsOf());
  const anything = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(1e300, -1e15, "", "__proto__"));
  const property = fc.property(fc.constantFrom(...forms), fc.nat(), anything, (form, at, value) => {
    const json = structuredClone(form);
    const fields = fieldsOf(json);
    const [holder, key] = fields[at % fields.length];
    holder[key] = value;
    for (const found of read(json) ?? [])
      if (!(found instanceof InputError)) callRecord.parse(JSON.parse(JSON.stringify(found)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
