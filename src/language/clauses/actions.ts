/** The things that services do for people, each with the general words for it. A word may name several. */
import { stemOf } from "../words/stems.js";
import { wordSet } from "../words/token.js";

const WORDS = {
  book: "book reserve schedule arrange secure hold pencil slot register enrol enroll ticket sign reservation appointment diary calendar rebook",
  order: "order purchase buy place request reorder",
  change: `change move switch update modify reschedule rebook amend adjust edit swap exchange upgrade downgrade correct replace
    shift push bump extend revise alter reroute rearrange reset rename renew convert redirect postpone instead modification`,
  cancel:
    "cancel cancellation void delete remove terminate close drop release withdraw stop end scrap discontinue unsubscribe",
  send: "send resend email text mail ship dispatch post forward deliver",
  give: "issue grant give provide add apply credit load attach assign award include waive generate",
  refund: "refund reimburse credit return reverse repay",
  pay: "pay payment charge collect bill debit settle transfer wire",
  block: "freeze block lock suspend suspension disable deactivate pause",
  unblock: "activate active unfreeze unlock unblock reactivate enable restore reinstate resume lift",
  open: "create open file raise log submit start initiate request lodge register record report",
  connect: "transfer connect escalate",
  verify: "verify authenticate identify validate",
};

export type Action = keyof typeof WORDS;

const ACTIONS_OF_STEM = new Map<string, Action[]>();
for (const [action, words] of Object.entries(WORDS)) {
  for (const stem of [...wordSet(words)].map(stemOf)) {
    ACTIONS_OF_STEM.set(stem, [...(ACTIONS_OF_STEM.get(stem) ?? []), action as Action]);
  }
}

/** These are done to many things in one call, so which thing it was matters. The rest say enough by themselves. */
export const isBroad = (action: Action) => ["change", "send", "give", "open", "order", "pay"].includes(action);

export const actionsOf = (stem: string): Action[] => ACTIONS_OF_STEM.get(stem) ?? [];

/** Verbs whose particle decides what they mean, each with a plain verb for the same. */
export const PHRASAL_VERBS: [RegExp, string][] = [
  [
    /^(?:put|got|have|are|is|marked) (?:\w+ ){0,2}down (?:for|on|at)\b|^(?:locked|got|fitted|squeezed|popped|put) (?:\w+ ){0,2}in\b|^set (?:\w+ ){0,2}up\b/,
    "book",
  ],
  [/^(?:put|got) you on\b/, "move"],
  [/^(?:called|took|taken|struck|turned|switched) (?:\w+ ){0,2}off\b|^freed\b/, "cancel"],
  [/^(?:put|given|gave|sent|paid) (?:\w+ ){0,4}back\b/, "refund"],
  [/^(?:switched|turned) (?:\w+ ){0,2}on$|^(?:switched|turned) (?:it|that|them) (?:back )?on\b/, "activate"],
  [/^(?:went|gone) out\b/, "send"],
  [/^put you through\b/, "connect"],
];

/** States that only an action brings about, each with a verb for it. */
export const RESULTS: [RegExp, string][] = [
  [/^(?:in|on) (?:the|our|your|my) (?:diary|calendar|books?|schedule)\b|^down (?:for|on|at)\b/, "book"],
  [/^on order\b/, "order"],
  [/^back (?:on|in) your\b|^on (?:its|the) way back\b/, "refund"],
  [/^on (?:its|the|their|his|her) way\b|^in the (?:mail|post)\b|^en route\b/, "send"],
  [/^(?:active|live|back on|on (?:now|again)|ready to use)\b/, "activate"],
  [
    /^(?:void|null and void|gone(?! through| out)|no longer (?:active|booked|scheduled))\b|^off(?:$| (?:the|our|your)\b)/,
    "cancel",
  ],
];

const stems = (words: string) => new Set([...wordSet(words)].map(stemOf));

/** Verbs that say only that something was done, and leave it to a noun to say what: "the refund has been processed". */
export const LIGHT_VERBS =
  stems(`do make process complete confirm finalize finalise handle sort take put set go finish execute carry
  receive authorize authorise approve submit place initiate start request arrange save success successful through accept`);

/** These report an action only with a noun for one: "payment received", but not "I have received your details". */
export const NEEDS_NOUN = stems("receive authorize authorise");

/** Verbs of finding out and of telling, and those that describe how things stand. None reports a change. */
const NO_CHANGE_VERBS = stems(`get find check look pull see review note hear say tell mention ask locate understand try
  need want allow require base cover delay limit expect suppose show list consider appreciate search explain describe discuss
  agree choose select decide like prefer interest use call name miss mean intend plan qualify entitle permit restrict
  attempt encounter experience notice retrieve access calculate compare offer suggest quote realize
  keep leave remain stay fail decline reject deny expire please concern worry confuse frustrate tie link associate affect
  prepare estimate indicate specify state outline detail operate classify unchange misunderstand overlook forget speak gather`);

export const changesNothing = (verb: string) =>
  actionsOf(stemOf(verb)).length === 0 &&
  [verb, verb.replace(/^re/, "")].some((form) => NO_CHANGE_VERBS.has(stemOf(form)));
