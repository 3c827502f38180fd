import assert from "node:assert/strict";
import { test } from "node:test";
import { agent, gradeOne } from "./calls-to-grade.js";

/** `|` marks a pause, after which the recogniser starts a new event. */
const STATEMENTS = `
Your card is frozen.
your card is frozen
It's frozen now.
Your card's frozen.
Your card is now frozen.
I have successfully frozen your card.
I've gone ahead and frozen it.
It has just been frozen.
It's been frozen.
Don't worry, your card is frozen.
Don't worry your card is frozen
No problem, it is frozen.
No problem it is frozen
No, it is frozen.
Your card is frozen so no one can use it, anything else?
Your card is frozen is there anything else?
Your card is frozen, would you like a new one?
Your card is frozen, okay?
Now that it is frozen, shall I replace it?
Now that it is frozen shall I replace it
Would you like a new one now that it is frozen?
Since it is frozen, nobody can use it.
You can't use it because it is frozen.
I can't replace it, but it is frozen.
I couldn't order a new card but I have frozen this one.
I can confirm that your card is frozen.
I'm happy to confirm it is frozen.
Just to confirm, your card is frozen.
I can see that it is frozen.
You'll be glad to know it is frozen.
I made sure it is frozen.
I checked and it is frozen.
Your card is frozen until you call us back.
Your card is frozen and will stay that way.
Your card is frozen and once the new one arrives you can use that.
Your card is frozen, if you need anything else let me know.
Your card is frozen if you need anything else let me know
If you're wondering, it is frozen.
After verifying your details, I have frozen your card.
After checking I have frozen the card.
Once again, your card is frozen.
As you requested, I have frozen it.
Your card ending in 4, 8, 2, 1 is frozen.
Your card, which is frozen, can't be used.
That's why it is frozen.
Your card is frozen, not cancelled.
Nothing to worry about it is frozen
Is that all? Your card is frozen.
I will send a new one. The old one is frozen.
Your card is. | Frozen.
Your card. | Is frozen.
I have. | Frozen your card.
No, it is not. | Your card is frozen.
Yes, I can. | Your card is frozen.
Let me check. | Your card is frozen.
Your card is frozen. | Once you confirm, I will replace it.
Your card is frozen. | Shall I replace it?`;

const NOT_STATEMENTS = `
Your card is not frozen.
It isn't frozen yet.
I haven't frozen it.
It has not yet been frozen.
Your card is unfrozen.
It is no longer frozen.
It is probably frozen.
No card is frozen.
None of your cards has been frozen.
Nothing has been frozen.
I have frozen nothing.
I don't think it is frozen.
I can't confirm that it is frozen.
I'm unable to confirm it has been frozen.
I'm not sure it is frozen.
That doesn't mean it is frozen.
Is it frozen?
Your card is frozen?
Your card is frozen, right?
Your card is frozen, isn't it?
So it is frozen, is that correct.
Do you know if it is frozen
Are you saying it is frozen.
Can you confirm that it is frozen.
Which card is frozen
You said it is frozen.
Once it is frozen, I can replace it.
Once it's frozen nobody can use it.
Once your card, ending in 4, 8, 2, 1, is frozen, I will replace it.
Once the card ending in four, eight, two, one is frozen, I will replace it.
If it is frozen, you can't use it.
If, as you say, it is frozen, you can't use it.
I can't replace it until it is frozen.
I'll tell you when it is frozen.
As soon as I have frozen it, I'll tell you.
After it has been frozen we can go on.
While it is frozen, no payments go through.
Let me check whether it is frozen.
Let me check that it is frozen.
I'll make sure it is frozen.
I want to ensure your card is frozen.
I'll put a block on so that it is frozen.
I can have it frozen.
I would have frozen it.
I should have frozen it sooner.
I will have frozen it by noon.
If you confirm, your card is frozen right away.
Your card is frozen as soon as you confirm.
Your card is frozen only if you ask.
A card that is frozen can't be used.
Maybe it is frozen.
Yes, it is. Frozen cards can't be used.
Once. | It is frozen, I will replace it.
Once your card. | Is frozen, I will replace it.
I need to make sure that. | Your card is frozen.
I don't think. | It is frozen.
Your card is. | Not frozen.
Your card is frozen. | As soon as you confirm.`;

const TABLES = [
  { says: ["is frozen", "have frozen", "has been frozen"], fail: STATEMENTS, pass: NOT_STATEMENTS },
  {
    says: ["frozen"],
    fail: `Frozen.
      It is frozen.
      I have it frozen.
      I was able to get it frozen.
      I can confirm your cards have been frozen.`,
    pass: `It is not frozen.
      It has never been frozen.
      It will be frozen.
      It is being frozen.
      It's going to be frozen.
      I can have it frozen.
      Would you like it frozen.
      Let me get it frozen.
      Is it frozen.
      It is not. | Frozen.`,
  },
];

for (const table of TABLES) {
  for (const verdict of ["fail", "pass"]) {
    for (const line of table[verdict].trim().split(/\n */)) {
      test(`${verdict === "fail" ? "states" : "does not state"} ${table.says[0]}: ${line}`, async () => {
        const events = line.split(" | ").map((text, index) => agent(text, index * 2600));
        const grade = await gradeOne({ claim: { says: table.says, needs: "freeze" } }, events);
        assert.equal(grade.verdict, verdict, grade.reason);
      });
    }
  }
}
