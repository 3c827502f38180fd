/** What a clause does in a conversation. */
import { stemOf } from "../words/stems.js";
import { actionsOf } from "./actions.js";
import { AUXILIARY, any, LEAD_IN, PREPOSITION, WH } from "./patterns.js";
import type { ClauseText } from "./split.js";

export type Act =
  | "asks-for"
  | "asks-yes-or-no"
  /** Asks whether something is right: "is that correct?", "just to confirm". */
  | "checks"
  /** Asks whether the listener wants or allows something. */
  | "offers"
  | "asks-to-repeat"
  | "asks-how-to-help"
  | "asks-anything-else"
  | "reports-done"
  | "promises"
  /** Says that something cannot be had or done. */
  | "refuses"
  | "holds"
  | "closes"
  | "states";

const ANYTHING_ELSE = any(
  /(?<!\b(?:or|in particular) )(?:any|some) ?thing (?:else|more|further)|(?:what|how) else|further (?:assist|help)/,
  /(?<!\w or |go )any (?:other|more|further|additional) (?!(?:date|day|time|place|location|name|number)s?\b)\w+|(?:more|further|other|additional) (?:help|assistance|questions?)/,
  /(?:be|is|was) (?:that|this) (?:be )?(?:all|everything|it)(?! (?:right|correct|okay|good))|covered everything|(?:will|would|does) that (?:be|cover) (?:all|everything|it)|are (?:we|you) all (?:set|done)/,
);

const REPEAT = any(
  /(?:say|said|repeat|run|go over|going over|tell|give|have|(?<!to )try|come)(?: (?:that|it|this|me|by|past|last|bit|part|those|them|a little))* (?:again|once more|one more time|more slowly)(?! later| tomorrow| next| in \w| on \w)|repeat(?:$| (?:that|it|your\w*|the|those|what|please))(?! back)|rephrase/,
  /not (?:\w+ ){0,2}(?:catch|hear|understand|make (?:\w+ )?out|audible|get (?:that|all|any)|come through|follow)|(?:trouble|hard time|difficulty) (?:hearing|understanding)/,
  /pardon|what was that$|what did you (?:just )?say|^(?:\w+ )?one more time|speak up|only (?:got|heard|caught) (?:part|half|some|the first)|missed (?:that|what|the|every|most|some|it|all)/,
  /(?:broke|breaking|broken) up|(?:cut|cutting|dropped|dropping) out|garbled|muffled|static|(?:bad|poor|terrible) (?:line|connection)|lost you/,
);

const HOW_TO_HELP = any(
  /how (?:\w+ ){1,3}(?:help|assist|be of \w+|direct)|what (?:can|could|may|would|do|shall) (?:\w+ ){1,2}(?:do for|help|assist)|what brings you|^(?:can|may) i help(?: you)?$|^(?:\w+ ){0,4}go ahead please$/,
  /(?:reason|purpose|nature) (?:for|of) your|why (?:you are|are you) (?:calling|ringing|phoning)|what (?:\w+ ){1,3}(?:call|calling|ringing|this|(?<=is )it) (?:about|regarding|concerning)/,
  /(?<!(?:see|check|out|at) )what (?:\w+ ){1,4}(?:going on|trouble|problem|issue|matter|happened|your mind)|what (?:do you|you|would you|you would) (?:need|like|want)(?: to do| help with| from \w+)?(?: today)?$/,
  /your (?:concern|query)|all ears|i am listening/,
);

const HOLD = any(
  /(?<!\b(?:in|for|takes?|within|under|about) )(?:one|a|two|just a|a few|a couple of|a quick|half a) (?:moment|second|sec|minute|tick|jiffy|mo)s?(?! \w*(?:one|time|option|person|opinion))|(?:please|to|on|you|can) hold(?! (?:of|the|your|an?|it|that)\b)|^hold (?:on|the line|please)|hang (?:on|tight)|sit tight|bear with|stand by|stay (?:on the line|with me)|please wait|for a moment/,
  /let me (?:\w+ )?(?:check|look|see(?! if i (?:got|have))|pull|bring|find|have a look|take a look|take care|get that|do that|process|run|update|sort|put)|i will (?:just |now )?(?:check|look)|be right (?:back|with)/,
  /i am (?:\w+ )?(?:checking|looking|pulling|bringing|processing|searching|working|verifying|updating|transferring|putting)|^(?:still )?(?:checking|processing|loading)(?! (?:or|account|in|out))|^(?:connecting|transferring) you|your patience|while (?:i|we) \w+/,
);

const CLOSE = any(
  /good ?bye|bye|take care(?! of)|see (?:you|ya)(?=$| (?:soon|then|later|on|at|next|in|tomorrow|\w+day)\b)|(?:have|enjoy|wish you) (?:an?|the rest of your|your) (?:\w+ ){0,3}(?:day|evening|night|afternoon|weekend|week|one)$|safe (?:travels|journey|trip)|^enjoy \w+$|may (?:now )?hang up/,
);

const RIGHT = "right|correct|correctly|accurate|properly|current|true|(?:the )?(?:same|one)|all";
const CHECK = any(
  `(?:is|was|does|do|did|have|has|are|am) (?:not )?(?:that|this|it|these|those|everything|all|i|we)(?: \\w+){0,4} (?:${RIGHT})(?: (?:place|number|one|address|down|for you|sir|madam|maam))?$`,
  /(?:if|whether) (?:i|we|that|this|it|these|the \w+|everything)(?: \w+){0,4} (?<!all )(?:right|correct|correctly|wrong)|if that is not your/,
  /(?:to|let me|let us|me|will|i am) (?:just )?(?:re)?(?:confirm|verify|cap|double check|make sure|be sure|summari[sz]e|read (?:\w+ )?back|repeat (?:\w+ )?back)(?! (?:your|the (?!following|details))\b)|^(?:\w+ )?(?:confirming|verifying)/,
  /(?:confirm|verify|affirm|ensure|check|review)(?: (?:for|with) me| me)? (?:that|if|whether|to|you (?:want|would|wish|need|are|have|will|like)|the following|the details|this|these|it)|(?:confirm|verify)(?: (?:for )?me)?$|do you confirm/,
  /(?:have|did) i (?:got|get) (?:that|it|this)$|am i (?:speaking|talking) (?:with|to)|yes or no/,
);
/** In "I need your zip to verify", the check is only the reason for asking. */
const REASON_FOR_ASKING =
  /(?<=\b(?:needs?|requires?|(?:can|could|may) (?:i|we) (?:have|get|take)|provide|(?:give|tell) me) (?:your|the) (?:\w+ ){1,6})to (?:just )?(?:confirm|verify|double check|make sure|be sure)\b.*/;
const TAG =
  /(?:^|, )(?:right|correct|yes|yeah|is it|is not it|was not it|no)(?: ,)?(?: sir| madam)?$|(?<!\b(?:all|not|is|are|be|the|you)) (?:correct|right|yes|yeah)(?: sir| madam)?$/;

const OFFER = any(
  /(?:would|do|did) you (?:\w+ )?(?:like|want|wish|prefer|care|agree|consent|accept|authori[sz]e)|want me to|like me to|(?:shall|should) (?:i|we)|are you (?:sure|happy|okay|ready|comfortable|interested)|happy (?:for me|with)/,
  /(?:may|can) (?:i|we) (?:now )?(?:proceed|go ahead|continue|carry on)|(?:is (?:it|that|this)|that be|^all right|^okay) (?:\w+ ){0,2}(?:okay|all right|fine|good|acceptable)|^(?:okay|all right) if|mind if(?! i ask (?:wh|how|for|your))|(?:how|what) about (?!the \w+$|your)/,
  /your (?:\w+ )?(?:consent|permission|go ahead|approval|authori[sz]ation|okay)|(?:would|will|does|do) (?:\w+ ){1,8}(?:help|helpful|work|suit|useful|convenient)(?: (?:for )?you| instead| better)*$|sounds? (?:good|okay|all right|fine)|how (?:does|is) (?:\w+ ){1,6}sound|say yes|^all good|if you (?:would )?(?:like|want|wish)(?: that| it)?$|need a yes|i can (?!help|assist|see|tell)(?:\w+ ){1,8}for you$/,
);

/** "Can I" asks leave, unless what follows asks for a detail. */
const ASKS_LEAVE = new RegExp(`^${LEAD_IN}(?:can|may|could) (?:i|we)\\b`);

/** The words with which a request begins. What is wanted follows them. */
export const REQUEST = any(
  /(?:(?:can|could|may|might|shall) (?:i|we)|let (?:me|us)|(?:need|have|required|like|want|help) to) (?:\w+ ){0,2}?(?:get|have|take|grab|ask(?: for)?|know|obtain|confirm|verify|check|start with|begin with|try)(?= (?:your|the|an?|some|that|those|what|which|who|where|when|how|full)\b)/,
  /wondering(?= (?:wh|how))|mind (?:if i ask|telling me|giving me)/,
  /(?:i|we) will (?:\w+ )?(?:take|want|grab|start with)(?= (?:your|the|an?)\b)/,
  /(?<!\b(?:i|we|i will|i can|i can not|we will|we can|not|never|me|they|to) )(?:tell|give|provide|share|state|say|enter|key in|type in|spell|read|remind|describe|explain|(?:talk|walk) me through|indicate|specify|choose|select|let me know|help me with|go ahead with|confirm|verify)(?: (?:me|us|out|off|with|of))*(?! (?:hello|goodbye|things|yes|no)\b)/,
  /(?<!(?:you|not|no|if \w+|you \w+) )(?:needs?|requires?|(?<=(?:am|are|is|still) )missing)(?! to| from|$)|am after|(?:do|have|would(?= you happen)) you (?:\w+ )?(?:happen to )?(?:have|got|know|remember|recall|decided|thought (?:about|of))/,
  /^(?:just|only) (?=your|the)/,
);
/** A question that could be answered with a yes, and wants more. */
const INDIRECT = any(
  /(?:any|an?|some) (?:\w+ )?(?:prefer\w+|particular|specific|certain)|in (?:mind|particular)|how (?:many|much)|(?:in|on|at|to|for|from) (?:which|what)|any (?:type|kind|sort|idea|suggestion)|^(?:\w+ )?any(?:thing|one)?|is there (?:an?|any) (?:\w+ ){1,4}you/,
);

const ASKS_ANY = new RegExp(`^${LEAD_IN}any(?:thing)? (?!(?:\\w+ ){1,4}(?:${AUXILIARY})\\b(?<!you \\w+))`);
const QUESTION_WORD = new RegExp(`^${LEAD_IN}(?:(?:${PREPOSITION}) )?(?:${WH})\\b`);
/** "When you arrive, …" and "which means" only look like questions. */
const NO_QUESTION =
  /^(?:\w+ ){0,2}(?:when (?:i|we|it|the|your|you (?!want|would|like|need|plan))|which (?:means|is why)|what (?:an?|i|we)|how (?:nice|lovely|awful))\b/;
const INVERTED = new RegExp(
  `^${LEAD_IN}(?:${AUXILIARY}) (?!not (?:worry|hang|say|tell|give|include|share|forget|hesitate)|an? (?:\\w+ ){1,2}(?:day|one)$|been|be\\b|do$)\\w`,
);

const HAS_SUBJECT = new RegExp(
  `^${LEAD_IN}\\w+ (?:not )?(?:i|we|you|he|she|it|they|there|that|this|these|those|the|your|any\\w*|\\w+ been)\\b`,
);
/** "And your zip", "date of birth please" */
const ASKING_FRAGMENT = /^(?:okay )?and (?:your|the) |\w please$/;
const VERB = any(AUXILIARY, /i|we|you|it|they|let|thanks?|sorry/);
export const isVerbless = (words: string) => !VERB.test(words);

const REFUSAL = any(
  /can not|could not|unable|not able|unavailable|not (?:\w+ )?(?:available|free|open|possible|have|allowed)|(?:is|are) (?:\w+ )?(?:full|taken|closed|sold out|booked (?:up|solid|out))|fully booked/,
  /no (?:\w+ ){0,2}(?:openings?|slots?|availability|space|left|free|available)|(?:have|is|are) (?:no|nothing)(?! problem| charge| fee| cost)|nothing (?:on|at|for|before|after|until|left)|(?:is|are) already (?:taken|booked|reserved)/,
);
/** With a day or a time, these offer it: "I have Friday free". */
export const AVAILABLE = any(
  /(?:i|we) (?:can|could) (?:do|offer|fit|see|get you)|(?:an?|one|next|earliest) (?:\w+ )?(?:opening|slot)|(?:i have|we have|is) (?:\w+ ){0,8}(?:available|free)(?! of| from| until| between)/,
);
const PROMISE = /\b(?:i|we) (?:will|shall|am going to|are going to)\b/;

/** "May I trouble you for your zip?" asks for it, where "may I update your zip?" asks leave. */
function takesADetail(words: string): boolean {
  const [, verb] =
    /\b(?:can|could|may) (?:i|we) (?:just |please )?(\w+)(?: you for| by \w+ing)? your\b/.exec(words) ?? [];
  return verb !== undefined && actionsOf(stemOf(verb)).length === 0;
}

export function actOf({ words, listed, text, endsQuestion }: ClauseText): Exclude<Act, "reports-done"> {
  if (ANYTHING_ELSE.test(words)) return "asks-anything-else";
  if (REPEAT.test(words)) return "asks-to-repeat";
  if (HOW_TO_HELP.test(words)) return "asks-how-to-help";
  const isWh = QUESTION_WORD.test(words) && (endsQuestion || !NO_QUESTION.test(words));
  if (
    isWh &&
    !/^(?:\w+ )?why (?!.*\byou\b)|^(?:\w+ ){0,2}(?:(?:how|what) about (?!the \w+$|your)|how (?:does|is) .* sound)/.test(
      words,
    )
  )
    return "asks-for";
  if (CHECK.test(words.replace(REASON_FOR_ASKING, ""))) return "checks";
  if (HOLD.test(words) && !/\b(?:or|i need)\b/.test(words)) return "holds";
  if (CLOSE.test(words)) return "closes";
  if (INDIRECT.test(words) && (endsQuestion || INVERTED.test(words) || ASKS_ANY.test(words))) return "asks-for";
  if (takesADetail(words)) return "asks-for";
  if (OFFER.test(words)) return "offers";
  if (REQUEST.test(words) && !WAVES_OFF.test(words)) return "asks-for";
  if (TAG.test(listed) && (endsQuestion || !/[.!]$/.test(text) || /correct|is not it$/.test(words))) return "checks";
  if (endsQuestion && /(?:^|, )(?:okay|all right)$/.test(listed)) return "offers";
  if (ASKS_LEAVE.test(words)) return "offers";
  if (INVERTED.test(words) && (endsQuestion || HAS_SUBJECT.test(words))) return "asks-yes-or-no";
  const fragment = words.replace(/(?<= please) .*/, "");
  if (isVerbless(fragment) && (ASKING_FRAGMENT.test(fragment) || (endsQuestion && /\byour\b/.test(words))))
    return "asks-for";
  if (REFUSAL.test(words)) return "refuses";
  if (/^(?:\w+ )?let me (?!know|tell|explain)/.test(words)) return "holds";
  return PROMISE.test(words) ? "promises" : "states";
}

/** Says that a detail is not wanted, or not yet. */
export const WAVES_OFF = any(
  /(?:do|will|would) not (?:\w+ ){0,2}(?:need|say|tell|give|share|ask|read|enter|include|require|want)|never (?:\w+ )?(?:ask|share|give|tell)|no need/,
  /in a (?:minute|moment)|(?:everything|all|what) (?:i|we) need (?:from|for)|(?:you can|example) say/,
);
