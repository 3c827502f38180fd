/** What a caller says that asks for nothing and tells nothing: greetings, thanks, a plain yes or no. */
import { spokenWords } from "../words/tokenise.js";

const oneOrMore = (...patterns: RegExp[]) =>
  new RegExp(`^(?:(?:${patterns.map(({ source }) => source).join("|")})(?: |$))+$`);

const FILLER =
  /and|but|so|well|oh|ah|um|uh|hmm|mm|hm|mhm|then|now|please|sir|madam|actually|again|sorry|i am (?:sorry|afraid)/;
const THANKS =
  /(?:thanks|thank you|many thanks|i (?:really |do )?appreciate)(?: (?!but|can|could|please|also|i\b)\w+){0,9}|great|perfect|wonderful|lovely|i (?:see|understand)|understood|got it|no (?:problem|worries)/;
const GREETING =
  /(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|are you (?:still )?there|can you hear me/;
const PARTING =
  /good ?bye|bye|take care|(?:talk|see you)(?: \w+){0,3}|you too|have an? (?:\w+ ){1,4}(?:day|one|evening|night|weekend)(?: too| as well)?|(?:that (?:is|will be|would be|was) (?:all|it|everything)|nothing else|i am all set)(?: i need(?:ed)?| for (?:now|today|me))*/;
const PARDON =
  /pardon(?: me)?|(?:can|could) you (?:say|repeat) that(?: again)?|(?:one|just a|give me a) (?:moment|second|minute)|hold on/;
const YES =
  /yes|yeah|yep|sure|okay|all right|of course|certainly|absolutely|exactly|correct|right|fine|go ahead|(?:please )?do(?: it| that)?|proceed|i confirm|it is|i am|i would|(?:that|it|this|everything) (?:is|sounds|looks|would be) (?:all )?(?:right|correct|fine|good|great|perfect|okay)|that works(?: for me)?|sounds good/;
const NO = /no|nope|(?:that|it) is (?:not right|not correct|wrong|not the case)|i do not think so/;
const LACK =
  /i (?:do not|can not|did not) (?:have|know|remember|recall|find)(?: (?!but|so|can|could|please)\w+){0,10}|i am not sure(?: (?:about|of)(?: \w+){1,7})?|unfortunately|however/;

const KINDS = {
  courtesy: oneOrMore(FILLER, THANKS, GREETING, PARDON),
  yes: oneOrMore(FILLER, THANKS, YES),
  no: oneOrMore(FILLER, THANKS, NO),
  parting: oneOrMore(FILLER, THANKS, PARTING, /no|nope|okay|all right|yes/),
  /** The speaker does not have what was asked for. */
  lack: oneOrMore(FILLER, NO, LACK),
};

export type Courtesy = keyof typeof KINDS;

/** Anything longer says something, and would only cost the patterns time. */
const MAX_WORDS = 20;

/** `undefined` for words that say more than one of these. */
export function courtesyOf(text: string): Courtesy | undefined {
  const words = spokenWords(text);
  if (words.length === 0) return "courtesy";
  if (words.length > MAX_WORDS) return undefined;
  return (Object.keys(KINDS) as Courtesy[]).find((kind) => KINDS[kind].test(words.join(" ")));
}
