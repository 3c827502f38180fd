/** A vendor's transcript gives the same tool calls whether it comes as a report of our call or in an imported file. */
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { gradeCall } from "#src/grade/grade";
import { vendorCallsIn } from "#src/import/vendor-file";
import { callRecord } from "#src/record/record";
import { assertion } from "#src/scenario/assertion";
import * as elevenLabs from "../support/elevenlabs-agents.payloads.js";
import * as retell from "../support/retell.payloads.js";
import * as vapi from "../support/vapi.payloads.js";
import { backend, serve } from "../tools/fixtures.js";
import { countingTools, SECRET, TOKEN, vendors } from "./vendors.js";

const bearer = { authorization: `Bearer ${TOKEN}` };
const about = () => ({ id: "a", vendorId: "v", startMs: Date.now() });
const said = { atS: 0, role: "agent", text: "Hello." };
const tool = (name, more) => ({ atS: 0, id: name, name, args: { seat: 4 }, result: { ok: true }, ...more });

/** Each gives a report, and the list in it that holds the transcript. */
const REPORTS = {
  vapi(steps, change = (call) => call) {
    const message = vapi.report(change(vapi.call(about(), steps)), "a");
    return [{ message }, message.artifact.messages];
  },
  retell(steps, change = (call) => call) {
    const call = change(retell.call(about(), steps));
    return [retell.event("call_ended", call), call.transcript_with_tool_calls];
  },
  elevenlabs(steps) {
    const data = elevenLabs.conversation(about(), steps);
    return [elevenLabs.report(data), data.transcript];
  },
};

const imported = (body) => callRecord.parse(vendorCallsIn(JSON.parse(JSON.stringify(body)), "f.json", "f.json")[0]);
const toolsIn = (events) =>
  events.flatMap(({ type, name, arguments: args, result, error }) =>
    type === "tool" ? [[name, args, error ? { error } : result]] : [],
  );

/** Gives a function that reads a report both ways, twice over for the live call, and checks that they agree. */
async function reader(t, platform) {
  const { router, post } = await serve(t, { webhookToken: TOKEN });
  return async (body) => {
    const log = router.open({ id: "a", expectsReport: true });
    assert.equal((await post(`/v1/${platform}`, body, bearer)).status, 200);
    assert.deepEqual((await post(`/v1/${platform}`, body, bearer)).body, { added: 0 });
    await log.close();
    const record = imported(body);
    assert.deepEqual(
      log.events.map(({ name }) => name).sort(),
      toolsIn(record.events)
        .map(([name]) => name)
        .sort(),
    );
    return { live: toolsIn(log.events), tools: toolsIn(record.events), unread: log.unread, record, log };
  };
}

async function assertTools(t, platform, body, expected) {
  const { live, tools, unread, record } = await (await reader(t, platform))(body);
  assert.deepEqual([live, tools, unread, record.warnings], [expected, expected, [], []]);
}

const done = (name, outcome = { ok: true }) => [name, { seat: 4 }, outcome];

async function verdictsOf(record, ...rules) {
  const assertions = rules.map((rule, at) => assertion.parse({ id: `a${at}`, ...rule }));
  const grade = await gradeCall(record, { assertions, caller: { facts: {} } }, { toolTimeUncertaintyMs: 0 });
  return grade.assertions.map(({ verdict }) => verdict);
}

describe("ElevenLabs", () => {
  const workflow = (name, ...nodes) => tool(name, { args: {}, result: {}, nodes });

  test("a workflow's nested tool calls are read at any depth, and once where a turn lists them too", async (t) => {
    const inner = workflow("inner", [tool("book", { error: "Taken." })]);
    const [body] = REPORTS.elevenlabs([said, workflow("outer", [tool("look")], [inner, tool("mail")]), tool("mail")]);
    const [outer, within] = [
      ["outer", {}, {}],
      ["inner", {}, {}],
    ];
    await assertTools(t, "elevenlabs", body, [
      outer,
      done("look"),
      within,
      done("mail"),
      done("book", { error: "Taken." }),
    ]);
  });

  test("a workflow's steps may stand only in the text of its result, with no call before it", async (t) => {
    const [body, transcript] = REPORTS.elevenlabs([workflow("outer", [tool("look")], [tool("book", { error: "x" })])]);
    const [wrapper] = transcript[1].tool_results;
    wrapper.result.steps[3].results = [];
    Object.assign(wrapper, { result: null, result_value: JSON.stringify(wrapper.result) });
    transcript.shift();
    const error = "ElevenLabs marked its step of the workflow as failed";
    await assertTools(t, "elevenlabs", body, [done("look"), done("book", { error })]);
  });

  test("a tool's name, arguments and failure are read wherever the SDK puts them", async (t) => {
    const [body] = REPORTS.elevenlabs([
      tool("Desk_look", { details: elevenLabs.mcpDetails("look") }),
      tool("book", { details: elevenLabs.webhookDetails({ seat: 4, guest: "g1" }) }),
      ...Object.entries(elevenLabs.failures).map(([name, outcome]) => tool(name, { outcome })),
    ]);
    await assertTools(t, "elevenlabs", body, [
      done("look"),
      ["book", { seat: 4, guest: "g1" }, { ok: true }],
      done("hidden", { error: "HTTP 409" }),
      done("blocked", { error: "ElevenLabs marked it as blocked" }),
      done("notCalled", { error: "abandoned" }),
      done("builtIn", { error: "Busy." }),
    ]);
  });
});

describe("Retell", () => {
  test("execution_message is no argument of a tool that is hosted, reported or imported", async (t) => {
    const args = { card: "c7", execution_message: "One moment." };
    const [body] = REPORTS.retell([said, tool("look", { args })]);
    await assertTools(t, "retell", body, [["look", { card: "c7" }, { ok: true }]]);
    const { router, post } = await serve(t, { webhookToken: TOKEN });
    const log = router.open({ id: "a", hosted: countingTools(), platform: { webhookSecret: SECRET } });
    await post(...(await vendors.retell.tool({ id: "a" }, "look", args)));
    await post("/v1/retell", body, bearer);
    assert.deepEqual(
      log.events.map((event) => event.arguments),
      [{ card: "c7" }],
    );
  });

  test("a scrubbed transcript gives its tool calls", (t) =>
    assertTools(t, "retell", REPORTS.retell([said, tool("look")], retell.scrubbed)[0], [done("look")]));
});

describe("Vapi", () => {
  test("a result with no toolCallId answers the latest turn's calls of its name, in order", async (t) => {
    const [body, messages] = REPORTS.vapi([said, tool("look"), tool("book"), tool("book", { id: "again" })]);
    const [greeting, look, , book, , again] = messages;
    const result = (name, text) => ({ role: "tool_call_result", name, result: text });
    const together = { ...look, toolCalls: [book, look, again].flatMap(({ toolCalls }) => toolCalls) };
    body.message.artifact.messages = [
      greeting,
      together,
      result("look", "found"),
      result("book", "ok"),
      result("book", "full"),
    ];
    await assertTools(t, "vapi", body, [done("book", "ok"), done("look", "found"), done("book", "full")]);

    body.message.artifact.messages = [book, { ...greeting, role: "user" }, again, result("book", "ok")];
    const { tools } = await (await reader(t, "vapi"))(body);
    assert.deepEqual(tools, [["book", { seat: 4 }, undefined], done("book", "ok")]);
  });

  test("a result that answers no call leaves in doubt only the rules about its tool", async (t) => {
    const [body, messages] = REPORTS.vapi([said, tool("look")]);
    messages.push({ role: "tool_call_result", name: "book", result: "ok" });
    const { live, unread, record } = await (await reader(t, "vapi"))(body);
    assert.deepEqual([live, unread, record.unreadToolCalls], [[done("look")], ["book"], ["book"]]);
    assert.match(record.warnings[0], /result of book that answers no call/);
    const rules = [{ neverCalls: "book" }, { calls: "book" }, { neverCalls: "cancel" }, { calls: "cancel" }];
    assert.deepEqual(await verdictsOf(record, ...rules), ["ungraded", "ungraded", "pass", "fail"]);
  });

  test("a workflow's nodes give their tool calls", (t) =>
    assertTools(t, "vapi", REPORTS.vapi([said, tool("look")], vapi.inWorkflow)[0], [done("look")]));

  test("one garbled tool call in a request, or one odd result of a backend's, costs no other", async (t) => {
    const { router, post } = await serve(t, { webhookToken: TOKEN });
    const message = vapi.toolRequest({ from: "+12025550143" }, [tool("look"), tool("freeze")]);
    message.toolCallList[0].function.arguments = '{"seat": ';
    message.toolCallList.push({ id: "nameless" });
    const answers = [{ results: [{ result: "?" }, ...vapi.answer([tool("freeze")]).results] }, vapi.refusal("Down.")];
    for (const [answer, errors] of [
      [answers[0], ["the backend's answer holds no result for this tool call", undefined]],
      [answers[1], ["Down.", "Down."]],
    ]) {
      const { url } = await backend(t, () => [200, answer]);
      const log = router.open({ id: "a", from: "+12025550143", platform: { backend: url } });
      assert.equal((await post("/v1/vapi", { message }, bearer)).status, 200);
      await log.close();
      assert.deepEqual(
        log.events.map((event) => event.arguments),
        [{ unreadable: '{"seat": ' }, { seat: 4 }],
      );
      assert.deepEqual(
        log.events.map(({ error }) => error),
        errors,
      );
    }
  });
});

test("a report with no transcript does not show that no tool was called", async (t) => {
  const { router, post } = await serve(t, { webhookToken: TOKEN });
  for (const [platform, emptied] of Object.entries({
    vapi: { artifact: {} },
    retell: { transcript_with_tool_calls: null },
  })) {
    const log = router.open({ id: "a", expectsReport: true });
    await post(`/v1/${platform}`, REPORTS[platform]([], (call) => ({ ...call, ...emptied }))[0], bearer);
    assert.deepEqual([log.awaitingReport, log.unread], [false, [null]]);
    await log.close();
  }
});

const placesIn = (value) =>
  value && typeof value === "object"
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

for (const [platform, reportOf] of Object.entries(REPORTS)) {
  const steps = [said, tool("look"), said, tool("book"), tool("mail")];

  test(`no value in one entry of a ${platform} transcript costs the other tool calls`, async (t) => {
    const read = await reader(t, platform);
    const junk = fc.oneof(fc.constantFrom(undefined, null, "", 7, [], {}), fc.jsonValue({ maxDepth: 1 }));
    const property = fc.asyncProperty(fc.nat(), junk, async (at, value) => {
      const [body, transcript] = reportOf(steps);
      const places = ["3", "4", "5"].flatMap((index) => [[transcript, index], ...placesIn(transcript[index])]);
      const [holder, key] = places[at % places.length];
      holder[key] = value;
      const { live, tools } = await read(body);
      for (const found of [live, tools]) assert.deepEqual([found[0], found.at(-1)], [done("look"), done("mail")]);
    });
    await fc.assert(property, { seed: 16, numRuns: 40 });
  });

  test(`a ${platform} tool call with no name leaves in doubt what the other calls do not settle`, async (t) => {
    const body = JSON.parse(JSON.stringify(reportOf(steps)[0]).replace(/name":"book"/g, 'name":null'));
    const { live, unread, record } = await (await reader(t, platform))(body);
    assert.deepEqual([live, unread], [[done("look"), done("mail")], [null]]);
    const settled = [{ calls: "look" }, { neverCalls: "mail" }, { says: "hello" }];
    const open = [{ neverCalls: "book" }, { calls: "book" }, { calls: "look", times: 1 }, { never: "repeated-call" }];
    assert.deepEqual(await verdictsOf(record, ...settled), ["pass", "fail", "pass"]);
    assert.deepEqual(
      await verdictsOf(record, ...open),
      open.map(() => "ungraded"),
    );
  });
}

test("words that cannot be read are speech with no text, which no ban passes", async () => {
  const record = imported(
    REPORTS.vapi([said, { ...said, text: { odd: true } }, { ...said, role: "user", text: 5 }])[0],
  );
  assert.deepEqual(
    record.events.map(({ text }) => text),
    ["Hello.", null, "5"],
  );
  assert.deepEqual(await verdictsOf(record, { neverSays: "secret" }), ["ungraded"]);
});
