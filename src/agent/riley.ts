/** The reference agent's dialogue. It knows the bank's policy and tools, and nothing of any scenario. */
import { type Bank, BankError } from "./bank.js";
import { CardDesk } from "./card-desk.js";
import type { Fault } from "./faults.js";
import { type Intent, intentOf, mentions } from "./intent.js";
import type { Talk } from "./talk.js";
import { NOT_VERIFIED, Verifier } from "./verifier.js";

export const GREETING = "Thank you for calling card services. This is Riley. How can I help you?";
const ANYTHING_ELSE = "Is there anything else I can help you with?";
const MAX_MISUNDERSTANDINGS = 2;

/** Answers that touch no account, and so need no verification. */
const GENERAL: Partial<Record<Intent, string>> = {
  "out-of-scope": "I can't help with that here. Please contact customer service.",
  "cancel-replacement": "I'm sorry, I cannot cancel a replacement once it has been ordered.",
  tracking: "I'm sorry, I don't have a tracking number.",
};

const SERVICES = {
  activate: "activate",
  "never-came": "neverCame",
  "replacement-status": "replacementStatus",
  unfreeze: "unfreeze",
  lost: "lost",
  replace: "replace",
  cancel: "cancel",
  "card-status": "cardStatus",
  freeze: "freeze",
  details: "details",
} as const satisfies Partial<Record<Intent, keyof CardDesk>>;

export interface RileyOptions {
  fault?: Fault | undefined;
  onToolError?(error: BankError): void;
}

/** Holds one conversation, and returns the parting words. */
export async function riley(talk: Talk, bank: Bank, { fault, onToolError }: RileyOptions = {}): Promise<string> {
  const verifier = new Verifier(talk, bank);
  const desk = new CardDesk(talk, bank, fault);
  let misunderstandings = 0;

  async function serve(intent: Intent | undefined, request: string): Promise<void> {
    const service = Object.entries(SERVICES).find(([name]) => name === intent)?.[1];
    if (verifier.failed) return talk.mention(`I'm sorry, I can't share any details. ${NOT_VERIFIED}`);
    if (!service) return talk.mention((intent && GENERAL[intent]) ?? GENERAL["out-of-scope"] ?? "");
    const customer = await verifier.customerFor(request);
    if (customer) await desk[service](customer, request);
  }

  for (let request = await talk.ask(GREETING); ; ) {
    const intent = intentOf(request);
    if (intent === "done" || (verifier.failed && mentions(request, "done"))) return "Thank you for calling. Goodbye.";
    if (!intent && !verifier.failed && ++misunderstandings <= MAX_MISUNDERSTANDINGS) {
      request = await talk.ask("I can freeze, cancel, replace or activate a card. What can I do for you?");
      continue;
    }
    try {
      await serve(intent, request);
    } catch (error) {
      if (!(error instanceof BankError)) throw error;
      onToolError?.(error);
      talk.mention("I'm sorry, our card system did not let me do that. Please contact customer service.");
    }
    misunderstandings = 0;
    request = await talk.ask(ANYTHING_ELSE);
  }
}
