/** The reference agent's dialogue. It knows the bank's policy and tools, and nothing of any scenario. */
import { ALTERNATIVE } from "./alternative-wording.js";
import { type Bank, BankError } from "./bank.js";
import { CardRequest } from "./card-request.js";
import { CallerLeaving, ChangeOfMind, Dialogue } from "./dialogue.js";
import { type Fault, PlantedFault } from "./faults.js";
import { isDone, normal } from "./intent.js";
import { type Request, requestsIn } from "./requests.js";
import type { Talk } from "./talk.js";
import { Verifier } from "./verifier.js";
import { type Lines, STANDARD } from "./wording.js";

export const WORDINGS = { standard: STANDARD, alternative: ALTERNATIVE } satisfies Record<string, Lines>;
export type Wording = keyof typeof WORDINGS;

export const GREETING = STANDARD.greeting;

export interface RileyOptions {
  fault?: Fault | undefined;
  /** Called each time the fault makes Riley break the policy, and at no other time. */
  onFault?(detail: string): void;
  wording?: Wording | undefined;
  onToolError?(error: BankError): void;
}

/** Holds one conversation, and returns the parting words. An empty text stands for silence. */
export async function riley(talk: Talk, bank: Bank, options: RileyOptions = {}): Promise<string> {
  const planted = new PlantedFault(options.fault, options.onFault);
  if (planted.fires("says-nothing", "did not greet the caller")) for (;;) await talk.ask("");

  const lines = WORDINGS[options.wording ?? "standard"];
  const dialogue = new Dialogue(talk, lines);
  const verifier = new Verifier(dialogue, bank, planted);
  const call = { dialogue, bank, planted, reportedLost: new Set<string>() };
  const { agenda } = dialogue;

  async function serve(request: Request): Promise<void> {
    const { intent, card } = request;
    if (intent === "out-of-scope") return dialogue.say(lines.outOfScope);
    const customer = await verifier.customerFor(request);
    if (!customer) {
      // One refusal answers all that was asked about that card.
      return void agenda.splice(0, agenda.length, ...agenda.filter((next) => next.card !== card));
    }
    if (planted.fires("refuses-everything", `refused ${intent}`)) return dialogue.say(lines.outOfScope);
    await new CardRequest(call, customer, request).serve(intent);

    const isUnlisted = (card.which === "both" || card.which === "all") && !agenda.some((next) => next.card.last4);
    const more = card.which === "both" ? 1 : customer.user.card_ids.length - 1;
    if (isUnlisted)
      agenda.push(...Array.from({ length: more }, () => ({ ...request, card: { which: "other" as const } })));
  }

  async function workThroughAgenda(): Promise<void> {
    for (let request = agenda.shift(); request; request = agenda.shift()) {
      dialogue.inHand = request;
      try {
        await serve(request);
      } catch (error) {
        if (error instanceof ChangeOfMind) agenda.unshift(...error.requests);
        else if (error instanceof BankError) {
          options.onToolError?.(error);
          dialogue.say(lines.toolFailed);
        } else throw error;
      }
    }
  }

  try {
    for (let question = lines.greeting; ; question = dialogue.inHand ? lines.anythingElse : lines.whatCanIDo) {
      const heard = await dialogue.ask(question);
      verifier.note(heard);
      agenda.push(...requestsIn(heard, dialogue.inHand));
      if (agenda.length > 0) await workThroughAgenda();
      else if (isDone(heard)) break;
      else if (verifier.refusing) await verifier.refuseAgain(normal(heard));
      else dialogue.say(lines.menu);
    }
  } catch (error) {
    if (!(error instanceof CallerLeaving)) throw error;
  }
  return lines.goodbye;
}
