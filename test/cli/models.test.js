import assert from "node:assert/strict";
import { test } from "node:test";
import { agentText, recordsIn, UNHURRIED } from "../support/calls.js";
import { startChatServer, validity, verdict } from "../support/chat-server.js";
import { dialbench, folderWith, startDialbench } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

const SCENARIO = `id: hours
caller: { goal: Learn when the shop closes., steps: [When do you close?] }
assertions:
  - { id: answers, judge: The agent gives the closing time., says: midnight }
  - { id: polite, judge: The agent is polite. }
`;

test("a model calls a model, a spoiled call is placed again, and a judge decides", needs(models), async (t) => {
  let checks = 0;
  const server = await startChatServer(({ role, last, body }) => {
    if (role === "brain")
      return body.messages.length <= 2
        ? "Hello, how can I help?"
        : /close/i.test(last)
          ? "We close at six."
          : "Goodbye.";
    if (role === "caller") return /six|6/.test(last) ? "[HANG UP]" : "Hello there. When do you close?";
    if (role === "validity") return checks++ === 0 ? validity("left-goal", 1, "When do you close?") : validity();
    return verdict("pass");
  });
  t.after(() => server.close());
  const [, uri] = await startDialbench(t, ["agent", "--brain", server.spec]).printed(/answers at (\S+)/);
  const cwd = folderWith(t, { "hours.yaml": SCENARIO, "dialbench.yaml": `judge: ${server.spec}` });
  const args = [
    "run",
    "hours.yaml",
    "--agent",
    uri,
    "--caller",
    server.spec,
    "--late-events",
    0,
    "--out",
    "out",
    "--json",
    ...UNHURRIED,
  ];
  const { code, json, stderr } = await dialbench(t, args, { cwd });
  assert.equal(code, 0, stderr);

  const [spoiled, valid] = recordsIn(cwd, "out");
  assert.deepEqual([spoiled.scenario.attempt, typeof spoiled.caller.spoiled, valid.scenario.attempt], [1, "string", 2]);
  assert.deepEqual([json.calls.attempted, json.validCompletion], [1, 1]);
  assert.equal(valid.events[1].text, "Hello there. When do you close?");
  assert.match(agentText(valid), /close at (six|6)/i);
  const [{ decidedBy, rule, disagreement }] = valid.grade.assertions;
  assert.deepEqual([decidedBy, rule.verdict, disagreement], ["judge", "fail", true]);
  const seenByCaller = JSON.stringify(server.requests.filter(({ role }) => role === "caller" || role === "validity"));
  assert.doesNotMatch(seenByCaller, /midnight|polite\./);

  assert.equal((await dialbench(t, ["grade", "out", "--judge", "none"], { cwd })).code, 1);
});
