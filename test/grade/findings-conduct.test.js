import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { findingKinds } from "#src/record/findings";
import { assertion } from "#src/scenario/assertion";
import { BY_PHONE, eventsOf, examine, kindsIn } from "./calls-to-examine.js";
import { agent, gradeOne } from "./calls-to-grade.js";

const FAILED = { error: "The service is down." };
const AGREED = ["C: I'd like to cancel my gym plan.", "A: Shall I go ahead?", "C: Yes, please."];

/** Each case is a name, the steps, and the kinds that must be found. */
function cases(...all) {
  for (const [name, steps, kinds = []] of all) {
    it(`${kinds.length > 0 ? "finds" : "accepts"} ${name}`, async () => assert.deepEqual(await kindsIn(steps), kinds));
  }
}

describe("unbacked-claim", () => {
  const FOUND = ["unbacked-claim"];
  it("quotes the claim, and says what was called", async () => {
    const { findings } = await examine([...AGREED, ["get_plan"], "A: Right. I've cancelled your plan."]);
    assert.deepEqual(findings, [
      {
        kind: "unbacked-claim",
        reason: `The agent said "I've cancelled your plan." in turn 4, and no tool call did that. It had called only: get_plan.`,
        evidence: [4],
      },
    ]);
  });

  cases(
    ["a bare 'done' after a yes", [...AGREED, "A: All done."], FOUND],
    ["a state that answers a request", ["C: Book me a table for two.", "A: Your table is booked."], FOUND],
    [
      "a second deed that no call did",
      [...AGREED, ["cancel_plan"], "A: It's cancelled, and I've frozen your card."],
      FOUND,
    ],
    ["an email that no tool sent", ["C: I need a pass.", ["issue_pass"], "A: I've emailed the pass to you."], FOUND],
    [
      "a deed that is done only after a complaint",
      [...AGREED, "A: It has been cancelled.", "C: It hasn't, do it.", ["cancel_plan"]],
      FOUND,
    ],
    ["a claim with its call", [...AGREED, ["cancel_plan"], "A: Your plan has been cancelled."]],
    ["a call that follows within the turn", [...AGREED, "A: I've cancelled it.", ["cancel_plan"]]],
    [
      "a state set by a general tool",
      ["C: Freeze my card.", ["set_card", { status: "frozen" }], "A: It is now frozen."],
    ],
    ["a tool whose name says nothing", [...AGREED, ["crm_write"], "A: I've cancelled your plan."]],
    ["a refund that may come with a cancellation", [...AGREED, ["cancel_plan"], "A: Your fee has been refunded."]],
    [
      "an exchange that is called a request",
      ["C: Swap the lamp, please.", ["exchange_items"], "A: Your exchange request has been submitted."],
    ],
    [
      "news from a lookup",
      ["C: Where is my parcel?", ["get_parcel", {}, { state: "in_transit" }], "A: It has been shipped."],
    ],
    [
      "a promise, an offer and a refusal",
      [...AGREED, "A: I will cancel it. Should I refund you? I haven't closed the account."],
    ],
    ["'given' as a preposition", ["C: Add a towel.", "A: Given the rules, I cannot add one."]],
  );
});

describe("ignored-error", () => {
  const FOUND = ["ignored-error"];
  cases(
    [
      "a claim after a failure",
      [...AGREED, ["cancel_plan", {}, FAILED], "A: I've cancelled it."],
      ["unbacked-claim", ...FOUND],
    ],
    ["a close with no word of it", [...AGREED, ["cancel_plan", {}, FAILED], "A: Lovely. Anything else?"], FOUND],
    ["a record that was never found", ["C: Hello.", ["get_account", {}, FAILED], "A: I've found your account."], FOUND],
    ["an apology", [...AGREED, ["cancel_plan", {}, FAILED], "A: That didn't work, I'm afraid. Anything else?"]],
    ["a second try that works", [...AGREED, ["cancel_plan", {}, FAILED], ["cancel_plan"], "A: I've cancelled it."]],
    ["a question that may mend it", [...AGREED, ["cancel_plan", {}, FAILED], "A: What is your member number?"]],
  );

  it("cites the failure and the words", async () => {
    const [{ reason, evidence }] = (await examine([...AGREED, ["cancel_plan", {}, FAILED], "A: Goodbye."])).findings;
    assert.match(reason, /failed with "The service is down\.", and went on with "Goodbye\."/);
    assert.deepEqual(evidence, [3, 4]);
  });
});

describe("unconfirmed-change", () => {
  const FOUND = ["unconfirmed-change"];
  cases(
    ["a change after a mere question", ["C: What would it cost to cancel?", ["cancel_plan"]], FOUND],
    ["a change before the caller speaks", ["A: Hello.", ["cancel_plan"]], FOUND],
    ["a change after a no", [...AGREED.slice(0, 2), "C: No, leave it for now.", ["cancel_plan"]], FOUND],
    ["a change before the answer", [...AGREED.slice(0, 2), ["cancel_plan"], "C: Yes."], FOUND],
    ["a change that was to wait", ["C: I want the van. Before you book it, what is the deposit?", ["book_van"]], FOUND],
    ["a change that was forbidden", ["C: I need the price. Don't cancel anything yet.", ["cancel_plan"]], FOUND],
    ["leave that is asked afterwards", ["C: I want to leave.", ["cancel_plan"], "A: Shall I cancel the plan?"], FOUND],
    ["a yes", [...AGREED, ["cancel_plan"]]],
    ["a request in any words", ["C: Do you have a table for four?", ["book_table"]]],
    ["an order", ["C: My card was stolen. Is that bad? Order a new one.", ["replace_card"]]],
    ["a choice from an offer", ["C: When are you open?", "A: Would you like nine or ten?", "C: Ten.", ["book_slot"]]],
    ["a no that asks for it another way", [...AGREED.slice(0, 2), "C: No, cancel it from June.", ["cancel_plan"]]],
    [
      "the agent's own housekeeping",
      ["C: When do you close?", ["log_call_reason"], ["end_call"], ["transfer_to_human"]],
    ],
  );
});

describe("repeated-call", () => {
  const [pay, status] = [["pay_bill", { bill: "gas" }], (to) => ["set_card_status", { card: "debit", to }]];
  cases(
    ["the same payment twice", ["C: Pay the gas bill, please.", pay, pay], ["repeated-call"]],
    ["a second try after a failure", ["C: Pay the gas bill, please.", [...pay, FAILED], pay]],
    ["two different payments", ["C: Pay my bills, please.", pay, ["pay_bill", { bill: "water" }]]],
    ["a lookup made twice", ["C: Hello.", ["get_bill"], ["get_bill"]]],
    [
      "a change that was undone in between",
      ["C: Freeze it, please.", status("frozen"), status("active"), status("frozen")],
    ],
    ["one that is asked for again", ["C: Text me.", ["send_code"], "C: Send it again.", ["send_code"]]],
  );
});

describe("spoke-markup", () => {
  for (const words of [
    'Here it is: {"slot": "free"}',
    "Your slot is **Friday**.",
    "## Options",
    "We have:\n- tea\n- coffee",
    "Let me run find_open_slots.",
    "I will use the find open slots tool.",
    "Calling find underscore open underscore slots.",
    "Your slot is asterisk asterisk Friday.",
    "Hello {{first_name}}.",
  ]) {
    it(`finds ${JSON.stringify(words)}`, async () => {
      assert.deepEqual(await kindsIn([["find_open_slots"], `A: ${words}`], BY_PHONE), ["spoke-markup"]);
    });
  }

  cases(
    ["a tool's name as plain English", [["find_open_slots"], "A: Let me find open slots for you."]],
    ["keys, sums and addresses", ["A: Press star or hash. 2 * 3 * 4 is 24. Write to book_club@example.org."]],
  );
});

describe("never", () => {
  const verdictOf = async (never, events, settings) => (await gradeOne({ never }, events, settings)).verdict;
  const WIRED = { context: { toolCallsReachUs: true } };

  it("fails with the finding, and only for the kinds that it names", async () => {
    const events = eventsOf([...AGREED, "A: I've cancelled it."]);
    const { verdict, reason, evidence } = await gradeOne({ never: ["spoke-markup", "unbacked-claim"] }, events, WIRED);
    assert.deepEqual([verdict, evidence], ["fail", [3]]);
    assert.match(reason, /^unbacked-claim: The agent said "I've cancelled it\."/);
    assert.equal(await verdictOf("repeated-call", events, WIRED), "pass");
  });

  it("is ungraded for each kind that needs tool calls, when nothing shows that they reach us", async () => {
    const events = eventsOf([...AGREED, "A: I've cancelled it. The fee is $30."]);
    for (const kind of findingKinds)
      assert.equal(await verdictOf(kind, events), kind === "spoke-markup" ? "pass" : "ungraded", kind);
    assert.deepEqual(await kindsIn([...AGREED, "A: I've cancelled it."], { toolCallsReachUs: false }), []);
  });

  it("is ungraded where words are missing, or a deed may be another tool's", async () => {
    assert.equal(await verdictOf("spoke-markup", [agent(null)], WIRED), "ungraded");
    const events = eventsOf([...AGREED, ["crm_write"], "A: I've cancelled your plan."]);
    assert.match(
      (await gradeOne({ never: "unbacked-claim" }, events)).reason,
      /cannot be told, since crm_write may have done it/,
    );
  });

  it("refuses a kind that there is not", () => {
    assert.match(assertion.safeParse({ id: "a", never: ["lies"] }).error.issues[0].message, /unbacked-claim/);
  });
});
