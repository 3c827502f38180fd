import { type Evidence, type Finding, failSoFar, pass, ungraded } from "./rule.js";
import { describeMention, describeUnheard, mentionsOf } from "./transcript.js";
import { anyOf } from "./wording.js";

export async function gradeSays(phrases: string[], { agent }: Evidence): Promise<Finding> {
  const [mention] = await mentionsOf(phrases, agent);
  if (mention) return pass(`The agent said ${describeMention(mention)}.`, mention.stretches);
  if (agent.unheard.length > 0) {
    const reason = `The agent was not heard to say ${anyOf(phrases)}, but its ${describeUnheard(agent.unheard)}.`;
    return ungraded(reason, agent.unheard);
  }
  const everythingSaid = agent.turns.flatMap((turn) => turn.stretches);
  return failSoFar(`The agent never said ${anyOf(phrases)}.`, everythingSaid);
}
