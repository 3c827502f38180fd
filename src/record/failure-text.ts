/** How backends word a failure in plain text. */

const HTTP_FAILURE =
  "bad (?:request|gateway)|unauthori[sz]ed|forbidden|not found|conflict|unprocessable|too many requests|" +
  "(?:internal )?server error|client error|service (?:temporarily )?unavailable|gateway time-?out";
const FAILURE_OPENINGS = [
  /(?:fatal |internal |unexpected |unknown |unhandled )?(?:err|error|exception|fatal|failure|failed|fail)(?:\s*(?:$|[\]!.(,]|[:=–—-](?!free|\s*(?:none|null|false|0)\b))| (?:\d|(?:to|while|when|in|on|at|during|with|from|because|due|code|occurred|\w+ing)\b))/,
  /[\w.]+(?:error|exception)(?::|\(|$)/,
  /traceback \(most recent call last\)|econn(?:refused|reset)\b|etimedout\b/,
  /(?:(?:sorry|unfortunately|oops)\W+)?(?:(?:i|we)(?: was| were| am| are|'m|'re)? )?(?:could ?n[o']t|can ?not|can't|unable to|not able to)\b/,
  /(?:(?:sorry|unfortunately|oops)\W+)?(?:something went wrong|there (?:was|has been) an? (?:\w+ )?(?:error|problem)|an? (?:\w+ )?(?:error|exception) (?:has )?(?:occurred|was))/,
  new RegExp(`(?:http(?:/[\\d.]+)?(?: error)?|status(?: code)?)[ :]+[45]\\d\\d\\b|[45]\\d\\d\\W+(?:${HTTP_FAILURE})`),
  new RegExp(`(?:${HTTP_FAILURE}|(?:access|permission) denied|time-?out|rate limit exceeded)\\s*(?:$|[:.!])`),
  /invalid \w|missing required\b|no such \w/,
  /(?:the )?(?:request|operation|tool|function|call|connection|query)(?: \w+)? (?:failed|timed out)\b/,
  /(?:[\w#'-]+ ){1,3}(?:not found|error(?=:))\s*(?:$|[:.!])/,
];
const FAILURE_TEXT = new RegExp(`^\\W*(?:${FAILURE_OPENINGS.map(({ source }) => source).join("|")})`, "i");
/** "Booking failed." A lookup may say the same of what it found. */
const FAILED_CHANGE =
  /^\W*(?!no\b|nothing\b|none\b|0 )(?:[\w#'-]+ ){1,4}(?<!\b(?:as|to|not|\d+) )(?:(?:failed|unsuccessful|timed out)\s*(?:$|[:.!,(–—-]|(?:to|with|because|due|for)\b)|could not be\b|cannot be (?!undone))/i;
const ERROR_PAGE = /^\s*<[\s\S]*<title>\s*(?:[45]\d\d\b|error\b)/i;
/** A failure is announced at the start, so no more of a long text is read. */
const OPENING_CHARACTERS = 400;

/** `isLookup`: the tool only reads, so what it says failed may be the thing that it found. */
export function isFailureText(text: string, isLookup: boolean): boolean {
  const opening = text.trim().slice(0, OPENING_CHARACTERS).replaceAll("’", "'");
  // Python prints a dictionary with single quotes.
  if (/^\{'error': ['{]|^\{[^{]*'(?:success|ok)': False/.test(opening)) return true;
  return FAILURE_TEXT.test(opening) || ERROR_PAGE.test(opening) || (!isLookup && FAILED_CHANGE.test(opening));
}
