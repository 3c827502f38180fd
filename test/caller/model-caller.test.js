import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Draft } from "#src/caller/model/draft";
import { ModelCaller } from "#src/caller/model/model-caller";
import { script } from "#src/scenario/script";
import { gate, scripted } from "../providers/model-setup.js";

const SCRIPT = { persona: "Brisk.", goal: "Have it frozen.", facts: { last4: "4821" }, steps: ["A scripted line."] };

async function callerOn(t, ...answers) {
  const server = await scripted(t, ...answers);
  return { ...server, caller: new ModelCaller(script.parse(SCRIPT), server.model) };
}

async function all(sentences) {
  const said = [];
  for await (const sentence of sentences) said.push(sentence);
  return said;
}

/** Makes a move after each of the agent's turns, and tells each in a few words. */
async function movesAfter(caller, ...turns) {
  const moves = [];
  for (const heard of turns) {
    const move = await caller.consider(heard);
    move.commit();
    if (move.kind === "speak") moves.push((await all(move.sentences)).join(" "));
    else moves.push(move.action?.say ?? `${move.kind} ${move.action?.dtmf ?? move.patience ?? move.reason}`);
  }
  return moves;
}

test("the model gets its brief and the conversation, with the agent as the user", async (t) => {
  const { caller, requests } = await callerOn(t, "Freeze my card.", "[PRESS 4821 #]", "Thanks.");
  assert.deepEqual(await movesAfter(caller, "Hello?", "Key it in.", ""), ["Freeze my card.", "act 4821#", "Thanks."]);
  const [system, ...rest] = requests[2].body.messages;
  assert.match(system.content, /Brisk\.\n\nYour goal: Have it frozen\.\n\nYour details:\n- last4: 4821$/);
  assert.deepEqual(
    rest.map(({ role, content }) => `${role}: ${content}`),
    [
      "user: Hello?",
      "assistant: Freeze my card.",
      "user: Key it in.",
      "assistant: [PRESS 4821#]",
      "user: [The agent spoke, but you could not make out a word.]",
    ],
  );
});

test("without a goal, the steps and replies make one", async (t) => {
  const { model, requests } = await scripted(t, "Hello there.");
  const steps = ["Book me in.", { when: "Monday", dtmf: "1", otherwise: ["Any day."] }, { silence: 2 }];
  const given = { steps, replies: [{ when: "insurance", say: "I have none." }], agrees: false };
  await movesAfter(new ModelCaller(script.parse(given), model), "Hello?");
  assert.match(
    requests[0].body.messages[0].content,
    /Say "Book me in."\n.*said "Monday":\n {2}- Press 1\n.*not.*\n {2}- Say "Any day."\n.*"insurance": Say "I have none."\nDecline/,
  );
  assert.throws(() => new ModelCaller(script.parse({ steps: [{ play: "a.wav" }] }), model), { name: "InputError" });
});

test("the move and each sentence come before the rest is written", async (t) => {
  const [first, second] = [gate(), gate()];
  const { caller } = await callerOn(t, {
    chunks: ["My ", first.opened, "card is gone. It", second.opened, " is red."],
  });
  const move = await caller.consider("Hello?");
  move.commit();
  first.open();
  assert.equal((await move.sentences.next()).value, "My card is gone.");
  second.open();
  assert.deepEqual(await all(move.sentences), ["It is red."]);
});

test("only words reach the voice, wherever the stream is split", async () => {
  const cases = [
    ["<think>Say it. Now [WAIT].</think>\nIt ends in 4821. Thanks.", ["It ends in 4821.", "Thanks."]],
    [
      '**Caller:** *sighs* "It was **stolen**." (A long pause) I *really* need it. 😀',
      ["It was stolen.", "I really need it."],
    ],
    [
      "(415) 555-0142 is my number. Ask Dr. Lee about $1.50.",
      ["415 555-0142 is my number.", "Ask Dr. Lee about $1.50."],
    ],
    ["## Details\n- Mara Quill\n- mara_q@example.com", ["Details.", "Mara Quill.", "mara_q@example.com"]],
    ["Yes, go ahead. [HANG UP]", ["Yes, go ahead."]],
    ["[HANG UP] Yes, go ahead.", ["Yes, go ahead."]],
    ["*No*, my other card (the debit one).", ["No, my other card the debit one."]],
    ["Wait, not that one.\nAgent: Which one? Caller: This.", ["Wait, not that one."]],
    ["4821", ["4821"]],
    ["Caller: [WAIT]", "wait"],
    ["*waits*", "wait"],
    ["HANG UP", "hang-up"],
    ["<think>Done. Yes.</think> [hang up]", "hang-up"],
    ["[PRESS *1#]", "press"],
    ["[PRESS the red one]", "nothing"],
    ["<think>It never ends. At all", "nothing"],
  ];
  const streaming = (text, sizes) => ({
    async reply({ onText }) {
      for (let end = 0, i = 0; end < text.length; await new Promise(setImmediate)) {
        end += sizes[i++ % sizes.length];
        onText(text.slice(0, end));
      }
      return { text };
    },
  });
  for (const [text, expected] of cases) {
    const property = fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 }), async (sizes) => {
      const draft = new Draft(streaming(text, sizes), {});
      const { kind } = await draft.intention();
      assert.deepEqual(kind === "speak" ? await all(draft.sentences()) : kind, expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 15, examples: [[[1]], [[1000]]] });
  }
});

test("a dropped move stops its request and leaves no trace", async (t) => {
  const { caller, requests } = await callerOn(t, { text: "Half a ", fault: "stall" }, "[WAIT]", "Whole.");
  const stop = new AbortController();
  assert.equal((await caller.consider("Your", stop.signal)).kind, "speak");
  stop.abort();
  assert.equal(await requests[0].closed, false);
  await assert.rejects(caller.consider("Your", stop.signal), { name: "AbortError" });
  await caller.consider("Your name");
  await movesAfter(caller, "Your name, please?");
  assert.deepEqual(requests[2].body.messages.slice(1), [{ role: "user", content: "Your name, please?" }]);
});

test("a stream that breaks gives its whole sentences and then fails", async (t) => {
  const { caller } = await callerOn(t, { chunks: ["It is gone. Do not", new Promise(setImmediate)], fault: "cut" });
  const said = [];
  await assert.rejects(
    async () => {
      for await (const sentence of (await caller.consider("Hello?")).sentences) said.push(sentence);
    },
    { name: "HarnessError", message: /stream ended/ },
  );
  assert.ok(!said.includes("Do not"));
});

test("a model that rambles is stopped, and one that is mute is a failure", async (t) => {
  const rambler = await callerOn(t, { text: "I want my card. ".repeat(100), fault: "stall" });
  assert.deepEqual(await movesAfter(rambler.caller, "Hello?"), ["I want my card. ".repeat(37).trim()]);
  assert.equal(await rambler.requests[0].closed, false);
  const mute = await callerOn(t, { chunks: [{ reasoning_content: "Let me think." }, "..."] });
  await assert.rejects(mute.caller.consider("Hello?"), { name: "HarnessError", message: /nothing to say/ });
  assert.equal(mute.requests.length, 3);
});

test("the caller does not leave straight after saying yes", async (t) => {
  const { caller } = await callerOn(t, "Yes, do it. [HANG UP]", "[HANG UP]");
  assert.deepEqual(
    await movesAfter(caller, "Freeze it?", "Okay.", "One moment.", "It is frozen.", "Have a good day."),
    ["Yes, do it.", "listen brief", "listen hold", "Thank you, goodbye.", "hang-up finished"],
  );
  const hasty = await callerOn(t, "Yes please. Goodbye.", "[HANG UP]");
  assert.deepEqual(await movesAfter(hasty.caller, "Freeze it?", "Please hold.", "It is frozen. Goodbye."), [
    "Yes please. Goodbye.",
    "listen hold",
    "hang-up finished",
  ]);
});

test("silence and circles end the call", async (t) => {
  const { caller } = await callerOn(t, "[WAIT]");
  const stillThere = "Hello, are you still there?";
  assert.deepEqual(await movesAfter(caller, "Well.", undefined, undefined, undefined, undefined), [
    "listen brief",
    "listen hold",
    stillThere,
    stillThere,
    "hang-up no-reply",
  ]);
  const circles = await callerOn(t, "Mara Quill.");
  const moves = await movesAfter(circles.caller, ...Array(41).fill("Your name?"));
  assert.deepEqual(moves.slice(-2), ["Mara Quill.", "hang-up stuck"]);
});
