/** Who asked for what: the agent for leave to act, and the caller for a change or only for an answer. */
import { any, type Clause } from "../../language/index.js";
import { clausesOf } from "../rules/claims/actions.js";
import { callersMove, type TurnContext } from "../rules/claims/context.js";

const ASKS_LEAVE = any(
  /(?:shall|should|may) i|(?:like|want) me to|(?:like|want|wish) to(?= proceed| go ahead)|are you sure|(?:okay|permission|approval) (?:if|to|for me to)/,
);
const WANTS_TO_KNOW = any(
  /(?:to|you|i|please|me|just) (?:just )?(?:know|check|checking|ask|tell|see|hear|find out|look|confirm|understand|explain)|(?:status|update) (?:of|on)/,
);
const QUESTION =
  /^(?:(?:and|so|but|also|hi|hello|okay|well|oh|first) )*(?:what|when|where|how|why|which|is|are|was|were|does|did|has|have (?:you|i|they)|do (?:i|you))\b/;

/** What the agent asks leave to do in these words, if it asks. */
export const leaveAskedIn = (words: string): string | undefined => words.split(ASKS_LEAVE)[1]?.trim();

/** The caller wants to be told something. */
export const enquires = ({ words }: Clause): boolean => WANTS_TO_KNOW.test(words) || QUESTION.test(words);

/** The caller has just said yes to something that the agent offered to do. */
export const followsAYes = (context: TurnContext): boolean =>
  callersMove(context) === "agreed" &&
  clausesOf(context.agentSaid).some(({ words }) => leaveAskedIn(words) !== undefined);
