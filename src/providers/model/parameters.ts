/** The parameters on which servers and models disagree. A model's name gives the first guess, and refusals the rest. */
import type OpenAI from "openai";
import { isOpenAi } from "../openai-server.js";
import type { ModelSpec } from "./spec.js";
import type { ChatRequest } from "./types.js";

/** Stops a model that repeats itself, and leaves room for one that reasons first. */
const MAX_OUTPUT_TOKENS = 4096;
const OPENAI_REASONER = /(?:^|[/:])(?:gpt-[5-9]|o[1-9]\b)/;

export type Tuning = Pick<
  OpenAI.ChatCompletionCreateParams,
  "max_completion_tokens" | "max_tokens" | "reasoning_effort" | "temperature"
>;

interface Choice {
  appliesTo(request: ChatRequest): boolean;
  /** Finds the parameter in a refusal. */
  namedBy: RegExp;
  /** What is still to be tried, the likeliest first. */
  left: Tuning[];
}

export class Parameters {
  readonly #choices: Choice[];

  constructor({ name, baseUrl }: ModelSpec) {
    const reasons = OPENAI_REASONER.test(name);
    // Ollama ignores the newer name in silence, while those who need it refuse the older one.
    const caps = [{ max_tokens: MAX_OUTPUT_TOKENS }, { max_completion_tokens: MAX_OUTPUT_TOKENS }];
    const [none, low] = [{ reasoning_effort: "none" }, { reasoning_effort: "low" }] as const;
    this.#choices = [
      {
        appliesTo: () => true,
        namedBy: /max_(?:completion_)?tokens.*(?:support|permitted)|(?:unsupported|unknown|unrecognized).*max_/is,
        left: reasons || isOpenAi(baseUrl) ? caps.toReversed() : caps,
      },
      // OpenAI's models refuse tools while they reason, and a streamed answer is one that a live turn waits for.
      {
        appliesTo: ({ tools, onText }) => Boolean(tools?.length || onText),
        namedBy: /reasoning.effort/i,
        left: reasons ? [none, low, {}] : [{}, none],
      },
      { appliesTo: ({ repeatable }) => Boolean(repeatable), namedBy: /temperature/i, left: [{ temperature: 0 }, {}] },
    ];
  }

  /** `mend` takes the server's refusal of this tuning, and says whether there is now another to try. */
  for(request: ChatRequest): { tuning: Tuning; mend(refusal: string): boolean } {
    const made = this.#choices.flatMap((choice) => (choice.appliesTo(request) ? { choice, sent: choice.left[0] } : []));
    return {
      tuning: Object.assign({}, ...made.map(({ sent }) => sent)),
      mend: (refusal) =>
        made.some(({ choice: { namedBy, left }, sent }) => {
          if (!namedBy.test(refusal)) return false;
          // Another call's request may have learnt the same thing meanwhile.
          if (left[0] === sent && left.length > 1) left.shift();
          return left[0] !== sent;
        }),
    };
  }
}
