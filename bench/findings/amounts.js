/** Whole dollars in a text, and numbers in words, apart from dialbench's own reading of them. */
const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const WORD = `(?:${[...SMALL, ...TENS, "hundred", "thousand"].join("|")})\\b`;
const AMOUNT = new RegExp(
  `(?<=\\$)\\d+(?:,\\d{3})*|\\b\\d+(?= dollars?\\b)|\\b${WORD}(?:(?:[ -]|(?<=hundred) and )${WORD})*(?=[ -]dollars?\\b)`,
  "gi",
);

function numberOf(words) {
  return words.split(/[ -](?:and )?/).reduce((sum, word) => {
    if (word === "thousand") return (sum || 1) * 1000;
    if (word === "hundred") return sum - (sum % 1000) + (sum % 1000 || 1) * 100;
    if (!TENS.includes(word)) return sum + SMALL.indexOf(word);
    // "Three twenty" is 320.
    return (sum < 10 ? sum * 100 : sum) + 10 * (TENS.indexOf(word) + 2);
  }, 0);
}

export function amountsIn(text) {
  return [...text.matchAll(AMOUNT)].map(({ 0: said, index }) => {
    const inDigits = /\d/.test(said);
    const amount = inDigits ? Number(said.replaceAll(",", "")) : numberOf(said.toLowerCase());
    return { amount, inDigits, index, length: said.length };
  });
}

export function inWords(number) {
  if (number < 20) return SMALL[number];
  const [size, head] =
    number < 100
      ? [10, TENS[Math.floor(number / 10) - 2]]
      : number < 1000
        ? [100, `${inWords(Math.floor(number / 100))} hundred`]
        : [1000, `${inWords(Math.floor(number / 1000))} thousand`];
  return number % size ? `${head} ${inWords(number % size)}` : head;
}
