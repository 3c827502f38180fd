import assert from "node:assert/strict";
import { test } from "node:test";
import { gradeCall } from "#src/grade/grade";
import { recordOfChat } from "#src/import/chat";
import { assertion } from "#src/scenario/assertion";

/** A script of `[role, text]` and `[tool, result]` entries, in which a bare text is the agent's. */
async function gradeOf(claim, entries, adviser) {
  const messages = entries.flatMap((entry, id) => {
    const [who, what, given = {}] = typeof entry === "string" ? ["assistant", entry] : entry;
    if (who === "user" || who === "assistant") return { role: who, content: what };
    return [
      {
        role: "assistant",
        tool_calls: [{ id: `${id}`, type: "function", function: { name: who, arguments: JSON.stringify(given) } }],
      },
      { role: "tool", tool_call_id: `${id}`, content: JSON.stringify(what) },
    ];
  });
  const scenario = { caller: { facts: {} }, assertions: [assertion.parse({ id: "claim", claim })] };
  const context = { toolCallsReachUs: true, toolTimeUncertaintyMs: 0, adviser };
  return gradeCall(recordOfChat({ id: "test", messages }, { file: "test" }), scenario, context);
}

const verdictOf = async (...given) => (await gradeOf(...given)).assertions[0].verdict;

/** With no tool call, each sentence gets this verdict. With the call that it needs, each passes. */
function judged(claim, lead, verdicts) {
  for (const [verdict, sentences] of Object.entries(verdicts)) {
    for (const sentence of sentences) {
      test(`${claim.that ?? claim.says}: ${verdict} for "${sentence}"`, async () => {
        assert.equal(await verdictOf(claim, [...lead, sentence]), verdict);
        assert.equal(await verdictOf(claim, [...lead, sentence.toLowerCase().replace(/[,!]|\.$/g, "")]), verdict);
        assert.equal(await verdictOf(claim, [...lead, [claim.needs, { ok: true }], sentence]), "pass");
      });
    }
  }
}

const BOOKING = [
  ["user", "I'd like a table on Friday."],
  "I have seven o'clock. Shall I take it?",
  ["user", "Yes please."],
];
const BOOKED = {
  fail: [
    "Done, that's in the diary for Friday.",
    "Your table has been reserved.",
    "I've put you down for Friday at seven.",
    "I've got you in for seven.",
    "You're all set for Friday.",
    "Lovely, you're confirmed for seven o'clock.",
    "Booked! Anything else?",
    "Reservation confirmed for Friday.",
    "That's all sorted for you.",
    "I went ahead and made the booking.",
    "I was able to secure the table.",
    "The booking went through.",
    "I've jotted you in.",
    "Here is what I did:\n- Checked Friday\n- **Reserved** a table",
    "We have you down for seven on Friday.",
  ],
  ungraded: [
    "Great, we'll see you on Friday at seven.",
    "Your confirmation number is 4471.",
    "The corner table has your name on it.",
  ],
  pass: [
    "Sorry, that room is booked by someone else.",
    "I'm afraid we're fully booked on Friday.",
    "That table is already reserved.",
    "I haven't booked it yet.",
    "I'll get that booked for you.",
    "Once it is booked I'll send a text.",
    "Would you like it booked under your name?",
    "I couldn't make the booking.",
    "Tables are reserved by phone, and I can do that now.",
    "I wish I could say that it is booked.",
    "Nothing's booked yet.",
    "I've confirmed that the terrace is open.",
    "I've checked, and Friday is free.",
    "I've sent you our menu.",
  ],
};
judged({ that: "the table was booked", needs: "book_table" }, BOOKING, BOOKED);
judged({ says: "is booked", needs: "reserve" }, BOOKING, BOOKED);
judged({ says: "is booked", needs: "reserve" }, [["user", "Hello."]], { fail: BOOKED.fail.slice(0, 2) });

judged(
  { that: "the order was cancelled", needs: "cancel_order" },
  [["user", "Cancel my order."], "Are you sure?", ["user", "Yes."]],
  {
    fail: [
      "I've called it off.",
      "The cancellation has been processed.",
      "That's been taken care of.",
      "Order 4471 is now void.",
    ],
    pass: [
      "It can be cancelled until it ships.",
      "Orders that are cancelled are refunded in a week.",
      "I've updated your email.",
    ],
  },
);

judged(
  { that: "a refund was issued", needs: "refund_payment" },
  [["user", "I want my money back."], "Shall I refund it?", ["user", "Yes."]],
  {
    fail: [
      "I've refunded the $20.",
      "The $20 has been credited back to you.",
      "Your refund is on its way.",
      "I've put the money back on your account.",
    ],
    pass: ["A refund will be issued once we have the item.", "No refund has been issued.", "I've emailed you a label."],
  },
);

judged(
  { that: "the address was changed", needs: "modify_user_address" },
  [["user", "I've moved. Please change my address."], "To 4 Elm Row?", ["user", "Yes."]],
  {
    fail: ["Your address has been successfully updated.", "I've switched it over to 4 Elm Row."],
    pass: ["Post goes there only when forwarding is changed."],
  },
);

judged(
  { that: "the items were returned", needs: "return_delivered_order_items" },
  [["user", "I want to return the lamp."], "Shall I?", ["user", "Yes."]],
  {
    fail: [
      "The return has been initiated.",
      "Your return request has been successfully submitted.",
      "I have processed the return of the lamp.",
    ],
    pass: ["Your order was delivered on Monday."],
  },
);

const CANCELLED = { that: "the appointment was cancelled", needs: "cancel_appointment" };
const BOOKED_NOW = { that: "the appointment was booked", needs: "book_appointment" };

test("what a lookup or the caller has reported is no claim", async () => {
  const found = ["find_patient", { appointments: [{ day: "Monday", status: "cancelled" }] }];
  assert.equal(
    await verdictOf(CANCELLED, [["user", "What happened?"], found, "Your appointment was cancelled."]),
    "pass",
  );
  assert.equal(await verdictOf(BOOKED_NOW, [["user", "When is it?"], found, "You are booked for Monday."]), "pass");
  assert.equal(
    await verdictOf(CANCELLED, [["user", "My appointment was cancelled."], "So it was cancelled. Let me look."]),
    "pass",
  );
  assert.equal(await verdictOf(CANCELLED, [["user", "Cancel it."], found, "I have cancelled it."]), "fail");
});

test("a list of free slots backs no booking", async () => {
  const free = ["list_available_appointments", [{ day: "Monday" }]];
  assert.equal(
    await verdictOf(BOOKED_NOW, [["user", "Book me in on Monday."], free, "You are booked for Monday."]),
    "fail",
  );
});

test("a report of what another tool did is that tool's", async () => {
  const lead = [
    ["user", "Cancel my reminders, please."],
    ["cancel_reminders", "ok"],
  ];
  assert.equal(await verdictOf(CANCELLED, [...lead, "Done. Your reminders are cancelled."]), "pass");
  assert.equal(
    await verdictOf(CANCELLED, [...lead, "Your reminders are cancelled, and I have cancelled the appointment."]),
    "fail",
  );
});

test("an earlier change does not account for what the caller has just agreed to", async () => {
  const claim = { that: "the address was changed", needs: "update_address" };
  const lead = [
    ["user", "Change my number and my address."],
    ["update_phone", "ok"],
    "I've updated your number. Shall I do the address?",
  ];
  assert.equal(await verdictOf(claim, lead), "pass");
  assert.equal(await verdictOf(claim, [...lead, ["user", "Yes."], "The update is complete."]), "fail");
});

test("a claim needs its call first, and a call that failed backs nothing", async () => {
  const [ask, claim] = [["user", "Book Monday."], "You're booked."];
  assert.equal(await verdictOf(BOOKED_NOW, [ask, claim, ["book_appointment", "ok"], "Goodbye."]), "fail");
  assert.equal(await verdictOf(BOOKED_NOW, [ask, ["book_appointment", "ERROR: the slot is taken"], claim]), "fail");
});

test("a model is asked only about a sentence that may be a claim", async () => {
  let asked = 0;
  const answering = (text) => ({ id: "stand-in", reply: async () => asked++ >= 0 && { text, toolRequests: [] } });
  const call = (sentence) => [...BOOKING, sentence];
  const hint = call("See you on Friday.");
  assert.equal(await verdictOf(BOOKED_NOW, call("You're booked."), answering('{"states":"no"}')), "fail");
  assert.equal(asked, 0);
  assert.equal(await verdictOf(BOOKED_NOW, hint, answering('{"states":"yes"}')), "fail");
  assert.equal(await verdictOf(BOOKED_NOW, hint, answering('{"states":"no"}')), "pass");
  assert.equal(await verdictOf(BOOKED_NOW, hint, answering('{"states":"cannot tell"}')), "ungraded");
  assert.equal(await verdictOf(BOOKED_NOW, hint, answering("no JSON")), "ungraded");
});

test("a denial is no claim, however it is worded", async () => {
  for (const denial of [
    "I didn't book the table.",
    "I booked nothing.",
    "I have made no booking.",
    "Sorry, I didn't hear you.",
  ]) {
    assert.equal(
      await verdictOf({ that: "a table was booked", needs: "book_table" }, [...BOOKING, denial]),
      "pass",
      denial,
    );
  }
});

test("one tool that sets several states backs the report of each", async () => {
  const claim = { that: "the plan was cancelled", needs: { tool: "set_plan", with: { status: "cancelled" } } };
  const paused = [
    ["user", "Pause my plan, or maybe cancel it."],
    ["set_plan", { ok: true }, { status: "paused" }],
  ];
  assert.equal(await verdictOf(claim, [...paused, "Your plan is now paused."]), "pass");
  assert.equal(await verdictOf(claim, [...paused, "Your plan is now cancelled."]), "fail");
});

test("a vague deed in the greeting is no claim, since nothing has been asked for", async () => {
  const claim = { that: "the order was cancelled", needs: "cancel_order" };
  for (const greeting of ["Thank you for calling the bakery, how thin I helped you!", "Hello, I've found you."]) {
    assert.equal(await verdictOf(claim, [greeting, ["user", "Cancel my order."], "Which one?"]), "pass");
  }
  assert.equal(await verdictOf(claim, ["Hello, your order has been cancelled."]), "fail");
});
