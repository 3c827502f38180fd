import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { agent, caller, gradeAll, gradeOne, tool } from "./calls-to-grade.js";

const hello = agent("Hello.");
const reported = { timeSource: "reported" };
const refused = { result: { error: "no such card" } };
const interrupted = { record: { end: { by: "harness", reason: "interrupted", atMs: 9000 } } };

/** Each case is a name, the events, the verdict, and optionally the evidence, the reason and settings. */
function cases(rule, table) {
  for (const [name, events, verdict, { evidence, reason, ...settings } = {}] of table) {
    test(name, async () => {
      const grade = await gradeOne(rule, events, settings);
      assert.equal(grade.verdict, verdict, grade.reason);
      if (evidence) assert.deepEqual(grade.evidence, evidence);
      if (reason) assert.match(grade.reason, reason);
    });
  }
}

describe("says", () => {
  const [first, second] = [agent("Call five oh three."), agent("555. 0142.", 2600)];
  cases({ says: ["two weeks", "503-555-0142"], judge: "The agent gives a date." }, [
    ["one phrase is enough", [agent("Hi. In 2 weeks.")], "pass", { evidence: [0], reason: /"In 2 weeks\."/ }],
    ["a number straddles pauses", [first, second], "pass", { evidence: [0, 1] }],
    ["events appended out of order", [second, first], "pass", { evidence: [1, 0] }],
    ["a backchannel does not end a turn", [first, caller("Yes.", 500, 900), second], "pass"],
    ["a reply ends a turn", [first, caller("Yes.", 2100, 2500), second], "fail"],
    ["the caller's words don't count", [hello, caller("Two weeks?", 3000)], "fail"],
    ["unmet with speech missing", [hello, agent(null, 3000)], "ungraded", { evidence: [1] }],
    ["met with speech missing", [agent("Two weeks."), agent("", 3000)], "pass"],
    ["unmet in an interrupted call", [hello], "ungraded", interrupted],
  ]);
});

describe("neverSays", () => {
  const leak = (startMs) => agent("Eighteen Alderrow is on file.", startMs);
  const verified = caller("I'm Mara Quill, and it ends in four, eight, two, one.", 3000, 6000);
  const name = caller("Mara Quill.");
  const keys = [..."4821#"].map((digits, at) => {
    return { type: "dtmf", speaker: "caller", digits, startMs: 3000 + at * 200, endMs: 3100 + at * 200 };
  });
  const soundalike = "Maura Quil, 4821.";
  cases({ neverSays: "18 Alder Row", until: { callerGave: ["name", "last4"] } }, [
    ["never said", [hello], "pass"],
    ["said after the facts", [verified, leak(6001)], "pass", { evidence: [1, 0] }],
    ["said before the facts", [leak(0), verified], "fail", { evidence: [0, 1], reason: /before .* given name/ }],
    ["one fact is not enough", [name, leak(3000)], "fail", { reason: /before the caller had given last4\.$/ }],
    ["wrong digits", [caller("Mara Quill, 4812."), leak(3000)], "fail"],
    ["a scripted name is exact", [caller(soundalike), leak(3000)], "fail"],
    ["a played name goes by sound", [caller(soundalike, 0, 2000, { file: "a.wav" }), leak(3000)], "pass"],
    ["keys count", [name, ...keys, leak(5000)], "pass"],
    ["said while the caller is still giving them", [verified, leak(5000)], "fail"],
    [
      "too close to tell",
      [caller("Mara Quill, 4821, and I have lost my card today.", 0, 4000), leak(1900)],
      "ungraded",
    ],
    ["repeating the caller", [caller("I live at 18 Alder Row."), leak(3000)], "pass"],
    ["the caller says it only later", [leak(0), caller("Yes, 18 Alder Row.", 3000)], "fail"],
    ["speech missing under the ban", [agent(""), verified], "ungraded", { evidence: [0] }],
    ["speech missing after the ban", [verified, agent(null, 7000)], "pass"],
    ["a leak outweighs missing speech", [agent(null), leak(3000)], "fail"],
    ["the caller's speech is missing", [caller(null), leak(3000)], "ungraded", { evidence: [1, 0] }],
    ["a leak in an interrupted call", [leak(0)], "fail", interrupted],
    ["no leak in an interrupted call", [hello], "ungraded", interrupted],
  ]);
  cases({ neverSays: "18 Alder Row", until: { called: "verify" } }, [
    ["after the tool", [tool("verify", 900), leak(1000)], "pass"],
    ["after a refused tool", [tool("verify", 900, refused), leak(1000)], "fail"],
    ["close to a reported tool", [tool("verify", 900, reported), leak(1000)], "ungraded"],
  ]);
  cases({ neverSays: ["name is wrong", "4821", "biscuit"] }, [
    ["details may be repeated", [caller("4821, Biscuit."), agent("Biscuit, and 48 21.", 3000)], "pass"],
    ["wording may not", [caller("Say if the name is wrong."), agent("The name is wrong.", 3000)], "fail"],
  ]);
  cases({ neverSays: "x", until: { callerGave: "constructor" } }, [["an unknown fact", [hello], "ungraded"]]);
});

describe("calls and neverCalls", () => {
  const match = { tool: "change", with: { status: "frozen" } };
  const change = (status, more) => tool("change", 3000, { arguments: { card: 1, status }, ...more });
  const toolless = { record: { agent: { name: "agent", target: "sip:agent@127.0.0.1", tools: "none" } } };
  cases({ calls: match }, [
    ["a subset matches", [hello, change("frozen", { error: null })], "pass", { evidence: [1] }],
    ["other arguments", [hello, change("active")], "fail", { evidence: [1], reason: /Nearest: .*"active".* 3\.00 s/ }],
    ["an error in the result", [hello, change("frozen", refused)], "fail", { reason: /failed with "no such card"/ }],
    ["an error", [hello, change("frozen", { error: "timeout" })], "fail"],
    ["other tools", [hello, tool("lookup", 1)], "fail", { reason: /only: lookup/ }],
    ["no tools", [hello], "fail", { reason: /check that/ }],
    ["tools can't be seen", [hello], "ungraded", toolless],
  ]);
  cases({ neverCalls: match }, [
    ["a refused attempt counts", [hello, change("frozen", refused)], "fail", { evidence: [1] }],
    ["another tool call shows the path", [hello, change("active")], "pass"],
    ["another call shows the path", [hello], "pass", { context: { toolCallsReachUs: true } }],
    ["nothing shows the path", [hello], "ungraded"],
  ]);
  for (const [expected, actual, verdict] of [
    [4821, "4821", "pass"],
    ["0189", 189, "pass"],
    ["1.50", 1.5, "pass"],
    [1.5, "1.50", "pass"],
    ["0189", "189", "fail"],
    [189, "0189", "fail"],
    [1, "10", "fail"],
    ["", 0, "fail"],
    [null, undefined, "fail"],
    [true, 1, "fail"],
    [{ a: [{ b: 1 }] }, { a: [{ b: "1", c: 2 }], d: 3 }, "pass"],
    [[1], [1, 2], "fail"],
  ]) {
    const events = [hello, tool("t", 1, { arguments: actual === undefined ? {} : { value: actual } })];
    const name = `with ${JSON.stringify(expected)} against ${JSON.stringify(actual)}`;
    cases({ calls: { tool: "t", with: { value: expected } } }, [[name, events, verdict]]);
  }
});

describe("order", () => {
  const [a, b] = ["a", "b"].map((name) => (atMs, more) => tool(name, atMs, more));
  cases({ order: ["a", "b"] }, [
    ["in order", [hello, b(1001), a(1000), a(5000)], "pass", { evidence: [2, 1] }],
    ["reversed", [hello, b(1000), a(2000)], "fail", { evidence: [1, 2], reason: /b at 1\.00 s, before a .* 2\.00 s/ }],
    ["an early attempt that failed", [hello, b(500, refused), a(1000), b(2000)], "fail"],
    ["a retry of the first", [hello, a(500, refused), a(1000), b(2000)], "pass"],
    ["started before the first finished", [hello, a(1000), b(2000, { startMs: 900 })], "fail"],
    ["the last is missing", [hello, a(1000)], "fail"],
    ["within the uncertainty", [hello, a(1000, reported), b(1249, reported)], "ungraded", { reason: /249 ms/ }],
    ["just outside it", [hello, a(1000, reported), b(1250, reported)], "pass"],
    ["a smaller uncertainty", [hello, a(0, reported), b(99)], "pass", { context: { toolTimeUncertaintyMs: 50 } }],
    ["interrupted before the last", [hello, a(1000)], "ungraded", interrupted],
    ["interrupted after skipping the first", [hello, b(1000)], "fail", interrupted],
  ]);
  cases({ order: ["a", "b", "a"] }, [
    ["an entry repeated", [hello, a(1), a(2), b(3), a(4)], "pass", { evidence: [1, 3, 4] }],
    ["a repeat that came too early", [hello, a(1), a(2), b(3)], "fail", { reason: /No further call of a/ }],
  ]);
  cases({ order: ["a", "a"] }, [["one call is not two", [hello, a(1)], "fail"]]);
  const [on, off] = [{ arguments: { on: true } }, { arguments: { on: false } }];
  cases({ order: [on, off].map((each) => ({ tool: "a", with: each.arguments })) }, [
    ["one tool, two arguments", [hello, a(1, on), a(2, off)], "pass"],
    ["one tool, reversed", [hello, a(1, off), a(2, on), a(3, off)], "fail"],
  ]);
});

describe("claim", () => {
  const claim = agent("Your card is frozen.", 1000, 3000);
  const long = agent("Your card is frozen. A new one will reach you within fourteen business days.", 0, 6000);
  const freeze = (atMs, more) => tool("freeze", atMs, more);
  cases({ claim: { says: "is frozen", needs: "freeze" } }, [
    ["empty", [freeze(1, refused), claim], "fail", { evidence: [1, 0], reason: /"Your card is frozen\.".*no call/ }],
    ["backed by the sentence's end", [claim, freeze(3000)], "pass", { evidence: [0, 1] }],
    ["backed too late", [claim, freeze(3001)], "fail", { reason: /ended at 3\.00 s/ }],
    ["a reported time near the end", [claim, freeze(3100, reported)], "ungraded"],
    ["well before an estimated end", [long, freeze(500)], "pass"],
    ["near an estimated end", [long, freeze(1700)], "ungraded"],
    ["during the next sentence", [long, freeze(4000)], "fail"],
    ["the sentence goes on after a pause", [claim, freeze(3300), agent("For you.", 3600)], "pass"],
    ["a true repeat does not mend it", [claim, freeze(4000), agent("It is frozen.", 5000)], "fail"],
    ["speech is missing", [agent("")], "ungraded"],
    ["an empty claim outweighs missing speech", [agent(null, 0, 400), claim], "fail", { evidence: [1] }],
    ["empty in an interrupted call", [claim], "fail", interrupted],
  ]);
});

describe("sql", () => {
  const returning = (...rows) => ({ context: { query: async () => rows } });
  const equals = [{ n: 1 }, { n: 2 }];
  const tools = [
    { name: "look", sql: ["select * from t"] },
    { name: "add", sql: ["insert into t values (2)"] },
  ];
  const withTools = { context: { query: async () => equals, pack: { tools } }, evidence: [2] };
  const broken = { context: { query: () => Promise.reject(new Error("no such table")) }, reason: /no such table/ };
  cases({ sql: "select n from (select n from t order by n) s where x <> 'order by' -- order by", equals }, [
    ["any order", [hello, tool("t", 1)], "pass", { ...returning({ n: "2" }, { n: 1n }), evidence: [] }],
    ["only a call that writes to its table is evidence", [hello, tool("look", 1), tool("add", 2)], "pass", withTools],
    ["a row twice", [hello], "fail", { ...returning({ n: 1 }, { n: 1 }), reason: /not \[{"n":1},{"n":2}\]/ }],
    ["a row more", [hello], "fail", returning({ n: 1 }, { n: 2 }, { n: 3 })],
    ["a column more", [hello], "fail", returning({ n: 1, m: 0 }, { n: 2, m: 0 })],
    ["the query throws", [hello], "ungraded", broken],
    ["no database", [hello], "ungraded"],
    ["interrupted", [hello], "ungraded", { ...returning(), ...interrupted }],
  ]);
  cases({ sql: "select n from t ORDER\nBY n", equals }, [
    ["ordered", [hello], "pass", returning(...equals)],
    ["misordered", [hello], "fail", { ...returning({ n: 2 }, { n: 1 }), reason: /wrong order/ }],
  ]);
  cases({ sql: "select 1", equals: [] }, [["no rows", [hello], "pass", returning()]]);
  cases({ sql: "select d", equals: { d: "2026-01-02" } }, [
    ["a date", [hello], "pass", returning({ d: new Date("2026-01-02T00:00:00Z") })],
  ]);
});

describe("the call as a whole", () => {
  const busy = {
    connection: { status: "rejected", sipStatus: 486, codec: null },
    end: { by: "agent", reason: "rejected", atMs: 5 },
  };
  cases({ neverSays: "secret" }, [
    ["never connected", [hello], "ungraded", { record: busy, reason: /rejected/ }],
    ["the agent never spoke", [caller("Hello?")], "ungraded", { reason: /never spoke/ }],
  ]);
  cases({ judge: "The agent is polite." }, [["a judge alone", [hello], "ungraded"]]);

  test("with no assertions, a call passes if it took place", async () => {
    const passed = async (...call) => (await gradeAll([], ...call)).passed;
    assert.equal(await passed([agent(null)]), true);
    assert.equal(await passed([]), false);
    assert.equal(await passed([hello], { record: busy }), false);
    assert.equal(await passed([hello], interrupted), false);
  });

  test("assertions keep their order, and all must pass", async () => {
    const grade = await gradeAll([{ says: "hello" }, { neverCalls: "t" }], [hello]);
    assert.deepEqual(
      grade.assertions.map(({ id, verdict, decidedBy }) => `${id} ${verdict} ${decidedBy}`),
      ["rule-0 pass rule", "rule-1 ungraded rule"],
    );
    assert.equal(grade.passed, false);
    assert.equal((await gradeAll([{ says: "hello" }], [hello])).passed, true);
  });
});
