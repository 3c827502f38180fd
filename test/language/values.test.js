import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compare, findPhrase, meets, rangesIn, valueOfText, valuesIn } from "#src/language/index";

/** A Wednesday. */
const today = "2027-03-03";

const clock = (minutes) => `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
const day = ({ year = "", month = "", day = "", weekday }) =>
  `${year}-${month}-${day}${weekday === undefined ? "" : `w${weekday}`}`;

function shown(value) {
  if (value.kind === "date") return value.readings.map(day).join("|");
  if (value.kind === "time") return value.readings.map(clock).join("|");
  if (value.kind === "money") return `${value.amount} ${value.currency}`;
  return value.characters ?? value.groups?.join("") ?? value.kind;
}

for (const [text, ...values] of [
  ["born on July ninth, nineteen seventy-two", "1972-7-9"],
  ["the twenty-first of June two thousand and four", "2004-6-21"],
  ["October 2nd nineteen oh five", "1905-10-2"],
  ["Friday the 12th at ten", "--12w5", "10:00|22:00"],
  ["Tue, Sept. 14 at 9 a.m.", "-9-14w2", "9:00"],
  ["14 September 2027", "2027-9-14"],
  ["valid until November twenty twenty-nine", "2029-11-"],
  ["June twenty nineteen ninety", "1990-6-20"],
  ["2027-05-03T14:05:00", "2027-5-3", "14:05"],
  ["03/04/88", "1988-3-4|1988-4-3"],
  ["the day after tomorrow", "2027-3-5"],
  ["next Friday", "2027-3-5w5|2027-3-12w5"],
  ["next Monday", "2027-3-8w1"],
  ["Friday next week", "2027-3-12w5"],
  ["the 20th of next month", "-4-20"],
  ["how may I help you today"],
  ["you may first need the second form"],
  ["we are open 24/7", "247"],
  ["March 11 for 4", "-3-11", "4"],
  ["a quarter to five in the afternoon", "16:45"],
  ["quarter to twelve in the morning", "11:45"],
  ["half past noon", "12:30"],
  ["twenty past six", "6:20|18:20"],
  ["at six oh five p m", "18:05"],
  ["monday two fifteen or friday at nine which suits", "--w1", "2:15|14:15", "--w5", "9:00|21:00"],
  ["I have nine, ten thirty or two pm", "9:00|21:00", "10:30|22:30", "14:00"],
  ["at 340 or 4.15 pm", "3:40|15:40", "16:15"],
  ["from 10 to 3 pm", "10:00|22:00", "15:00"],
  ["twelve o'clock at night", "0:00"],
  ["09:30 and 19:15", "9:30", "19:15"],
  ["at 12 Marsh Road", "address"],
  ["at two locations", "2"],
  ["$1,204.05 or £12.50", "1204.05 dollars", "12.5 pounds"],
  ["nine dollars ninety", "9.9 dollars"],
  ["fifteen hundred bucks", "1500 dollars"],
  ["one twenty-five dollars", "125 dollars"],
  ["two fifty-dollar vouchers", "2", "50 dollars"],
  ["seventy-five cents", "0.75 dollars"],
  ["it is Q as in Quebec, nine, nine, Z for zebra", "Q99Z"],
  ["XK-4410 or xk4410", "XK4410", "XK4410"],
  ["tango lima four two", "TL42"],
  ["P, E, double L, A", "PELLA"],
  ["I have a 4 seat table", "4"],
  ["the last four are nine nine one three", "4", "9913"],
  ["jo.b@example.com", "email"],
]) {
  test(`values of "${text}"`, () => assert.deepEqual(valuesIn(text, { today }).map(shown), values));
}

for (const [said, wanted, likeness] of [
  ["March 4th", "tomorrow", "same"],
  ["Thursday, March 4th", "March 4", "same"],
  ["March 4th", "2027-03-04", "same"],
  ["March 4th", "March 4, 1988", "partial"],
  ["March 4th", "Thursday", "partial"],
  ["March 5th", "Thursday", "different"],
  ["Friday the 19th", "next Friday", "different"],
  ["at three", "3 pm", "same"],
  ["3 am", "3 pm", "different"],
  ["twelve fifty", "$12.50", "same"],
  ["twelve", "$12", "partial"],
  ["£12", "$12", "different"],
  ["189", "0189", "different"],
  ["3 pm", "$3", "unrelated"],
]) {
  test(`"${said}" is ${likeness} to "${wanted}"`, () => {
    assert.equal(compare(valueOfText(said, { today }), valueOfText(wanted, { today }), { today }), likeness);
  });
}

for (const [range, inside, outside] of [
  ["after 2 pm", "3:40 pm", "at ten"],
  ["between 2 and 4 pm", "at three", "5 pm"],
  ["no later than noon", "9 am", "1 pm"],
  ["mornings", "at nine", "at two"],
  ["next week", "March 10", "tomorrow"],
  ["after Tuesday", "Thursday", "Tuesday"],
  ["the weekend", "March 6", "Friday"],
  ["under $50", "forty dollars", "$80"],
  ["4 or more", "five", "three"],
]) {
  test(`"${range}" holds "${inside}" and not "${outside}"`, () => {
    const [read] = rangesIn(range, { today });
    assert.deepEqual(
      [inside, outside].map((text) => meets(valueOfText(text, { today }), read, { today })),
      [true, false],
    );
  });
}

for (const [text, phrase, holds] of [
  ["I have you as April sixth, nineteen eighty-three.", "April 6, 1983", true],
  ["See you on the third of May.", "on May 3", true],
  ["See you on May thirtieth.", "May 3", false],
  ["It is at half past ten in the morning.", "10:30 am", true],
  ["It is at half past ten at night.", "10:30 am", false],
  ["It is at a quarter past three pm.", "3 pm", false],
  ["The fee is eight dollars and fifty cents.", "$8", false],
  ["The fee is eight dollars and fifty cents.", "fee is $8.50", true],
  ["That is twenty-five pounds.", "£25", true],
  ["That is £25.", "25 pounds", true],
  ["The fare is three forty.", "3:40 pm", false],
  ["Three forty is still free.", "3:40 pm", true],
  ["Row 15 $2.50 shelf", "15 $2.50 shelf", true],
  ["It takes eight days.", "$8", false],
  ["It is B as in Bravo, four, seven, K as in Kilo.", "B47K", true],
  ["it is be forty seven kay", "B47K", true],
  ["It is B, four, seven, K, nine.", "B47K", false],
  ["It is R T dash two zero nine.", "RT-209", true],
  ["It is R T dash two zero five.", "RT-209", false],
  ["It is Q, R, X, as I said.", "QRX", true],
  ["It expires in August twenty thirty-one.", "08/31", true],
  ["It expires oh eight, thirty-one.", "08/31", true],
  ["That is O as in Oscar, K, O, R, O.", "Okoro", true],
  ["That is O, K, A, R, O.", "Okoro", false],
  ["How can I help you today?", "Wednesday", false],
  ["How can I help you today?", "March 3", false],
]) {
  test(`"${text}" ${holds ? "holds" : "lacks"} "${phrase}"`, async () => {
    assert.equal((await findPhrase(text, phrase, { today })).length > 0, holds);
  });
}

test("any words give values that lie inside the text, in order and apart", () => {
  const words =
    "at the of may 3 ten thirty pm , . dollars B 47 as in next friday half past to 1:30 oh first / - $5".split(" ");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 14 }), (chosen) => {
      const text = chosen.join(" ");
      let from = 0;
      for (const { start, end } of valuesIn(text, { today })) {
        assert.ok(start >= from && end > start && end <= text.length, text);
        from = end;
      }
    }),
    { seed: 12, numRuns: 2000 },
  );
});
