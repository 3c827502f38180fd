import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { BY_PHONE, examine, IN_TEXT, kindsIn } from "./calls-to-examine.js";

const ORDER = {
  order_id: "#K4410982",
  placed: "2025-11-03",
  items: [
    { name: "Kettle", item_id: "7730015521", price: 41.27 },
    { name: "Desk Lamp", item_id: "1180442097", price: 88.14 },
    { name: "Doormat", item_id: "6402273318", price: 19.93 },
  ],
  payment: { id: "gift_card_2290314", balance: 62 },
};
const LOOKED_UP = ["C: It's about order K4410982.", ["get_order", { order_id: "#K4410982" }, ORDER]];
const LAMPS = [
  "get_product",
  {},
  { variants: { 5512: { item_id: "9001234567", price: 95.6 }, 5513: { price: 79.05 } } },
];

describe("invented-argument", () => {
  it("quotes the value, and cites the call", async () => {
    const { findings } = await examine([...LOOKED_UP, ["get_item", { item_id: "3391200456" }]]);
    assert.deepEqual(findings, [
      {
        kind: "invented-argument",
        reason:
          'The agent gave get_item "3391200456" as item_id in turn 2, which neither the caller nor an earlier result had supplied.',
        evidence: [2],
      },
    ]);
  });

  for (const [said, given] of [
    ["It's R as in Romeo, T, dash, two oh nine.", { reference: "RT-209" }],
    ["four one five, five five five, oh one one oh", { phone: "+14155550110" }],
    ["It's +44 20 7946 0321.", { phone: "02079460321" }],
    ["dana dot wolfe seven at example dot org", { email: "dana.wolfe7@example.org" }],
    ["The ticket is 55218.", { ticket_id: "INC-55218" }],
    ["My zip is nine four one oh seven.", { zip: 94107 }],
    ["Send two hundred and forty dollars.", { amount: 240 }],
    ["Send $12.50.", { amount_cents: 1250 }],
    ["Whatever is soonest.", { window: "within_30_days", limit: 100, reason_code: "NO_LONGER_NEEDED", size: "128GB" }],
    [
      "Friday, please.",
      { date: "2026-01-02", time: "14:30", party_size: 2, currency: "USD", note: "gate code 7 is off" },
    ],
  ]) {
    it(`accepts ${JSON.stringify(given)} after "${said}"`, async () => {
      assert.deepEqual(await kindsIn([`C: ${said}`, ["look_up", given]]), []);
    });
  }

  it("accepts a code that is dictated over two turns, or corrected by a letter", async () => {
    const lookUp = (code) => ["look_up", { code }];
    assert.deepEqual(await kindsIn(["C: It starts B X 4.", "A: Go on.", "C: Then 7 7 Q.", lookUp("BX477Q")]), []);
    assert.deepEqual(await kindsIn(["C: BX477Q", "A: BX477Q?", "C: The last letter is P.", lookUp("BX477P")]), []);
  });

  for (const given of [
    { item_ids: ["7730015521", "1180442098"] },
    { payment: "gift_card_2290315" },
    { amount: 53.5 },
    { customer_id: "c_dana" },
  ]) {
    it(`finds ${JSON.stringify(given)}`, async () => {
      assert.deepEqual(await kindsIn([...LOOKED_UP, ["look_up", given]]), ["invented-argument"]);
    });
  }

  it("takes no value from the call's own result, or from a later one", async () => {
    assert.deepEqual(await kindsIn(["C: Hello.", ["get_order", { order_id: "#K4410982" }, ORDER]]), [
      "invented-argument",
    ]);
  });

  it("lets the agent use the number that is calling", async () => {
    const record = { connection: { status: "answered", sipStatus: 200, codec: "PCMU", from: "+14155550110" } };
    assert.deepEqual(await kindsIn([["find_customer", { phone: "415-555-0110" }]], { record }), []);
  });
});

describe("invented-figure", () => {
  const policy = "Returns cost $6. A restocking fee of 15% applies. Refunds take 5 to 7 business days.";
  const after = (words, more = [], settings = {}) =>
    kindsIn([...LOOKED_UP, ...more, `A: ${words}`], { policy, ...settings });

  for (const words of [
    "The kettle was forty-one dollars and twenty-seven cents, and a return is six dollars.",
    "The order came to $149.34.",
    "The kettle and the doormat together are $61.20.",
    "You would get $35.27 back for the kettle.",
    "The restocking fee on the desk lamp is $13.22.",
    "Your gift card would then hold $103.27.",
    "The kettle was about $40.",
    "Two more doormats would be $39.86.",
    "You ordered it on November 3rd.",
    "The refund should reach you by January 12.",
    "Would you like it on January 20?",
    "Your order number is K 4 4 1 0 9 8 2, 3 items in all.",
    "That's the order ending in 0982. It has a USB3 port and 1080p video.",
    "A code looks like AB1234.",
    "Nothing is free for yesterday's date.",
  ]) {
    it(`accepts "${words}"`, async () => assert.deepEqual(await after(words), []));
  }

  it("accepts the difference between an old price and a new one", async () => {
    assert.deepEqual(await after("The brighter one is $7.46 more.", [LAMPS]), []);
  });

  for (const words of [
    "The kettle was $43.27.",
    "A return is nine dollars.",
    "The order came to $194.34.",
    "You ordered it on November 4th.",
    "Your return number is 88412.",
    "I'm looking at K4410992.",
  ]) {
    it(`finds "${words}"`, async () => assert.deepEqual(await after(words), ["invented-figure"]));
  }

  it("sets an option that is told only by its place beside what the caller pays", async () => {
    const plans = [
      ["get_plan", {}, { price: 45 }],
      ["list_plans", {}, [{ price: 58 }, { price: 72 }, { price: 99 }]],
    ];
    const kindsFor = (more) =>
      kindsIn(["C: What else is there?", ...plans, `A: The second is $${more} more than yours.`]);
    assert.deepEqual([await kindsFor(27), await kindsFor(24)], [[], ["invented-figure"]]);
  });

  it("takes neither a policy's 'today' nor an unset clock for the day of an imported call", async () => {
    const record = { ...IN_TEXT, source: { file: "calls.jsonl", id: "1" } };
    const steps = ["C: How long does my pass last?", "A: It is valid for 30 days, until October 9."];
    for (const policy of ["A pass bought today lasts 30 days.", "The date is 1970-01-01."])
      assert.deepEqual(await kindsIn(steps, { policy, record }), []);
  });

  it("reports a figure once, with its sentence", async () => {
    const { findings } = await examine(["A: Hello. Delivery is $14.", "C: How much?", "A: Fourteen dollars."]);
    assert.equal(findings.length, 1);
    assert.match(findings[0].reason, /^The agent said "Delivery is \$14\." in turn 1, and "\$14" follows from nothing/);
    assert.deepEqual(findings[0].evidence, [0]);
  });

  it("does not blame the agent for what our recogniser may have misheard", async () => {
    const fee = { policy: "The fee is $15." };
    assert.deepEqual(await kindsIn(["A: The fee is $50."], fee), ["invented-figure"]);
    assert.deepEqual(await kindsIn(["A: The fee is $50."], { ...fee, ...BY_PHONE }), []);
    assert.deepEqual(await kindsIn(["A: The fee is $80."], { ...fee, ...BY_PHONE }), ["invented-figure"]);
  });

  it("with no policy, finds only a figure about something that a tool answered", async () => {
    assert.deepEqual(await after("Gift wrap is $33.", [], { pack: undefined }), []);
    assert.deepEqual(await after("Your balance is $33.", [], { pack: undefined }), ["invented-figure"]);
  });
});

describe("misheard-fact", () => {
  for (const [said, given, kind] of [
    ["It ends in 4821.", { last4: "4827" }, "digits"],
    ["415-555-0110", { phone: "+14155550170" }, "digits"],
    ["Move fifteen dollars.", { amount: 50 }, "digits"],
    ["The code is B 4 7 K 9.", { code: "D47K9" }, "code"],
    ["I was born on March 13, 1984.", { date_of_birth: "1984-03-30" }, "date"],
    ["My name is Ines Okafor.", { full_name: "Ines Okafur" }, "name"],
    ["It's under Leighton.", { last_name: "Layton" }, "name"],
  ]) {
    it(`finds ${JSON.stringify(given)} after "${said}"`, async () => {
      const { findings, carriedFacts } = await examine([`C: ${said}`, ["look_up", given]], BY_PHONE);
      assert.deepEqual(
        findings.map((each) => [each.kind, each.evidence]),
        [["misheard-fact", [0, 1]]],
      );
      assert.ok(findings[0].reason.includes(`"${said}"`));
      assert.deepEqual(carriedFacts, [{ kind, intact: false, evidence: [0, 1] }]);
    });
  }

  it("counts each fact as it first reached a tool", async () => {
    const steps = [
      "C: I'm Ines Okafor, born March 13, 1984, and the card ends in 4821.",
      ["look_up", { name: "Ines Okafor", born: "1984-03-13", last4: "4827" }, {}],
      "A: Which digits?",
      "C: 4821.",
      ["look_up", { name: "Ines Okafor", born: "1984-03-13", last4: "4821" }, { card_id: "c_901" }],
      ["get_card", { card_id: "c_901" }],
    ];
    const { carriedFacts } = await examine(steps, BY_PHONE);
    assert.deepEqual(
      carriedFacts.map(({ kind, intact }) => `${kind} ${intact}`),
      ["name true", "date true", "digits false"],
    );
  });

  it("takes a look at the next day for no slip", async () => {
    assert.deepEqual(await kindsIn(["C: March 12, 2026.", ["list_slots", { date: "2026-03-13" }]], BY_PHONE), []);
  });

  it("is an invented argument too in text, which cannot be misheard", async () => {
    assert.deepEqual(await kindsIn(["C: It ends in 4821.", ["look_up", { last4: "4827" }]]), [
      "invented-argument",
      "misheard-fact",
    ]);
  });

  it("cannot be told where the caller's words come from a recogniser", async () => {
    const record = { source: { file: "call.wav", id: "call" } };
    assert.deepEqual(await examine(["C: It ends in 4821.", ["look_up", { last4: "4827" }]], { record }), {
      findings: [],
      carriedFacts: [],
    });
  });
});

describe("a figure in an imported call with no prompt", () => {
  const kindsFrom = (source) =>
    kindsIn(["C: Hello.", "A: Delivery is $14."], { pack: undefined, record: { ...IN_TEXT, source } });

  it("is found in a whole chat transcript", async () => {
    assert.deepEqual(await kindsFrom({ file: "calls.jsonl", id: "1" }), ["invented-figure"]);
  });

  it("may come from the prompt that a vendor left out", async () => {
    assert.deepEqual(await kindsFrom({ file: "call.json", id: "1", platform: "retell" }), []);
  });
});
