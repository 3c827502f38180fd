import { wordSet } from "./token.js";

function pairs(list: string): ReadonlyMap<string, string> {
  return new Map(Array.from(list.matchAll(/(\S+)=(\S+)/g), ([, from = "", to = ""]) => [from, to.replace("+", " ")]));
}

function numbered(words: string, first: number, step: number): ReadonlyMap<string, number> {
  return new Map([...wordSet(words)].map((word, index) => [word, first + index * step]));
}

export const ABBREVIATIONS = pairs(`st=street rd=road ave=avenue blvd=boulevard ln=lane dr=drive ct=court pl=place
  sq=square hwy=highway pkwy=parkway cir=circle apt=apartment ste=suite mt=mount mr=mister mrs=missus ms=miss
  jr=junior ext=extension`);

/** What an abbreviation means before a name. */
export const TITLES = pairs("st=saint dr=doctor mt=mount mr=mister mrs=missus ms=miss");

/** Irregular contractions, and words with more than one spelling. */
export const RESPELLINGS = pairs(`can't=can+not cannot=can+not cant=can+not won't=will+not shan't=shall+not
  ain't=is+not thats=that+is whats=what+is theres=there+is ive=i+have weve=we+have youre=you+are youve=you+have
  youll=you+will itll=it+will im=i+am havent=have+not hasnt=has+not didnt=did+not doesnt=does+not wasnt=was+not
  couldnt=could+not wont=will+not gimme=give+me lemme=let+me isnt=is+not dont=do+not let's=let+us gonna=going+to wanna=want+to ok=okay alright=all+right
  canceled=cancelled canceling=cancelling dollar=dollars cent=cents hyphen=dash`);

export const CONTRACTIONS = pairs("n't=not 're=are 've=have 'll=will 'm=am 'd=would 's=is");
export const SYMBOLS = pairs("@=at &=and %=percent +=plus _=underscore .=dot -=dash");
export const HOMOPHONES = pairs("won=1 to=2 too=2 for=4 fore=4 ate=8");

export const BELOW_TWENTY = numbered(
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  eighteen nineteen`,
  0,
  1,
);
export const TENS = numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10);
export const ORDINALS = [
  ...wordSet(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
  fifteenth sixteenth seventeenth eighteenth nineteenth`),
];

export const HESITATIONS = wordSet("um umm uh uhm er erm");

export const STREET_TYPES = wordSet(`street road avenue boulevard lane drive court place square highway parkway circle
  row way terrace close crescent trail alley loop walk`);

/** Words that make the number before them a quantity. */
export const UNITS = wordSet(`business working calendar day days week weeks month months year years hour hours minutes
  seconds dollars cents percent digits`);

export const AUXILIARIES = wordSet(`am is are was were have has had do does did can could will would shall should may
  might must`);

export const NEGATIONS = wordSet("not no never");

/** Words that are never taken for part of a name, however they are typed. */
export const FUNCTION_WORDS = new Set([
  ...AUXILIARIES,
  ...NEGATIONS,
  ...wordSet(`i you he she it we they me us them my your our their its the a an this that these those and or but if of
  to in on at for from with by be been being`),
]);
