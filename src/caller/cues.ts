/** What an agent's turn is doing when it asks for no fact: set wordings, and samples for the wordings not listed. */
import { any } from "./patterns.js";

export type Act = "repeat" | "offer" | "hold" | "open" | "anything-else" | "goodbye" | "statement";

/** Tried on each sentence, in this order. */
export const CUES: [Exclude<Act, "statement">, RegExp][] = [
  [
    "anything-else",
    any(
      /(?:any|some)thing (?:else|more|further)|any (?:other|more|further|additional) \w+|what else|something else/,
      /(?:be|is|was|s) (?:that|this) (?:be )?(?:all|everything|it)(?! (?:right|correct|ok|okay|good))|that (?:be|cover) (?:all|everything|it)|are (?:we|you) all (?:set|done)/,
    ),
  ],
  [
    "repeat",
    any(
      /(?:say|said|repeat|run|go over|going over|tell|give|try|come)(?: \w+){0,5} (?:again|once more|one more time|more slowly)|repeat|rephrase/,
      /not (?:\w+ ){0,2}(?:catch|hear|understand|make (?:\w+ )?out|audible|get (?:that|all|any)|come through|follow)|(?:trouble|hard time|difficulty) (?:hearing|understanding)/,
      /pardon|what was that|what did you (?:just )?say|one more time|speak up|missed (?:that|what|the|every|most|some|it|all)/,
      /(?:broke|breaking|broken) up|(?:cut|cutting|dropped|dropping) out|garbled|muffled|static|(?:bad|poor|terrible) (?:line|connection)|lost you/,
    ),
  ],
  [
    "open",
    any(
      /how (?:\w+ ){1,3}(?:help|assist|be of \w+|direct)|what (?:\w+ ){1,3}(?:do for|help|assist)|what brings you/,
      /(?:reason|purpose|nature) (?:for|of) your|why (?:you re|you are|are you) (?:calling|ringing|phoning)|(?:call|calling|ringing|this) (?:about|regarding|concerning)/,
      /(?<!(?:see|check|out|at) )what (?:\w+ ){1,4}(?:going on|trouble|problem|issue|matter|happened|mind)|what (?:do you|you|would you|you d) (?:need|like|want)|your (?:concern|query|issue)|all ears|i m listening/,
    ),
  ],
  [
    "offer",
    any(
      /(?:would|do|did) you (?:\w+ )?(?:like|want|wish|prefer|care|agree|consent|accept|authori[sz]e)|want me to|(?<!(?:who|what|where|which|how) (?:\w+ )?)(?:shall|should) (?:i|we)|are you (?:sure|happy|ok|okay|ready|comfortable)/,
      /(?:may|can) (?:i|we) (?:now )?(?:proceed|go ahead|continue|carry on)|(?:ok|okay|all right|alright|fine) (?:if|with you|for me|to)|mind if|how about (?:i|we)/,
      /your (?:\w+ )?(?:consent|permission|go ahead|approval|authori[sz]ation)|would (?:that|it|this) (?:\w+ )?(?:help|helpful|work|suit|useful)|(?:that|this) work for you/,
    ),
  ],
  [
    "hold",
    any(
      /(?<!\bin )(?:one|a|two|just a|a few|a couple of|a quick|half a) (?:moment|second|sec|minute|tick|jiffy|mo)s?|hold(?! of| on (?:your|the))|hang (?:on|tight)|sit tight|bear with|stand by|stay (?:on the line|with me)|please wait/,
      /let me (?:\w+ )?(?:check|look|see|pull|bring|find|have a look|take a look|take care|get that|do that|process|run|update|sort|put)|be right (?:back|with)/,
      /(?:i m|i am) (?:\w+ )?(?:checking|looking|pulling|bringing|processing|searching|working|verifying|updating|transferring|putting)|^(?:still )?(?:checking|processing|loading|connecting|transferring)|your patience|while (?:i|we) \w+/,
    ),
  ],
  [
    "goodbye",
    any(
      /good ?bye|bye|take care(?! of)|see (?:you|ya)|(?:have|enjoy|wish you) (?:\w+ ){1,5}(?:day|evening|night|afternoon|weekend|week|one)|may (?:now )?hang up/,
    ),
  ],
];

/** Asks whether something is so. With a value read back, that value is what is asked about. */
export const CHECKS = any(
  /(?:is|was|s|does|do|did|have|has|are|am) (?:not )?(?:that|this|it|these|those|everything|all|i|we)(?: \w+){0,4} (?:right|correct|correctly|accurate|properly|current|good|ok|okay|same|one|all)/,
  /(?:if|whether|confirm) (?:that|this|it)|confirm|correct|sound|yes or no|say yes|am i (?:speaking|talking)|still|(?:right|yeah|yes|is it|is not it|was not it|ok|okay)$/,
);

/** A question that wants a yes or a no. */
export const YES_OR_NO =
  /^(?:(?:and|so|ok|okay|now|just to \w+) )*(?:is|are|was|were|am|do|does|did|have|has|will|would|shall|should|can i|may i)\b/;

export const SAMPLES: Record<Act, string[]> = {
  repeat: [
    "Sorry, I did not catch that.",
    "The line is bad and I could not hear you.",
    "Could you say that again?",
    "I only heard part of what you said.",
    "Sorry, what?",
    "There is too much background noise to hear you.",
  ],
  offer: [
    "Would you like me to do that for you?",
    "Shall I go ahead?",
    "I need your permission to proceed.",
    "I can arrange that if you like.",
    "Say yes to continue.",
  ],
  hold: [
    "One moment, please.",
    "Let me look that up for you.",
    "The system is slow, nearly there.",
    "I am putting you on hold.",
    "I am working on it now.",
  ],
  open: [
    "How can I help you today?",
    "Hello, you have reached customer service.",
    "Good morning, this is Sam speaking.",
    "Tell me why you are calling.",
    "Go ahead, I am listening.",
  ],
  "anything-else": [
    "Is there anything else I can help with?",
    "Was that everything?",
    "Do you have any other questions?",
  ],
  goodbye: ["Thank you for calling, goodbye.", "Have a lovely day.", "It was a pleasure helping you."],
  statement: [
    "Your card has been blocked.",
    "The order will arrive next week.",
    "I am sorry to hear that.",
    "I cannot do that for you.",
    "Thank you, you are verified.",
    "Those details do not match our records.",
    "Your appointment is booked.",
    "Take your time.",
  ],
};
