/** What a run's calls cost. Something that was used and has no price makes its figure `null`, and is named. */
import { z } from "zod";
import { figure } from "../record/distribution.js";
import { type CallRecord, isInText, isOverheard, type Usage } from "../record/record.js";
import { sum } from "./numbers.js";
import { NO_PRICES, type Prices } from "./prices.js";

export const cost = z.looseObject({
  currency: z.string(),
  /** The price table says that its prices are only examples. */
  example: z.boolean(),
  total: figure,
  /** For each planned call, its redials included. */
  perCall: figure,
  agent: figure,
  voice: figure,
  recogniser: figure,
  caller: figure,
  judge: figure,
  /** The entries that the price table lacks, such as `models.gpt-4o`. */
  unpriced: z.array(z.string()),
});

export type Cost = z.infer<typeof cost>;

export interface CostOptions {
  prices?: Prices | undefined;
  /** As a run's settings give them: `null` where none was used. Left out, their cost is unknown. */
  voice?: string | null | undefined;
  recogniser?: string | null | undefined;
}

export const COST_PARTS = ["agent", "voice", "recogniser", "caller", "judge"] as const;

const MINUTE_MS = 60_000;
const MILLION = 1e6;

export function costOf(records: readonly CallRecord[], plannedCalls: number, options: CostOptions): Cost {
  const { prices = NO_PRICES, voice, recogniser } = options;
  const unpriced = new Set<string>();
  const lookUp = <Section extends "agents" | "voices" | "recognisers" | "models">(section: Section, name: string) => {
    if (Object.hasOwn(prices[section], name)) return prices[section][name] as Prices[Section][string];
    unpriced.add(`${section}.${name}`);
    return undefined;
  };
  const agentCost = (record: CallRecord) => {
    const { agent, connection, metrics, end } = record;
    // An agent is priced by the minute, and a call in text has no minutes.
    if (isInText(record)) return connection.status === "unreachable" ? 0 : null;
    if (metrics.answerMs === null) return 0;
    return times((end.atMs - metrics.answerMs) / MINUTE_MS, lookUp("agents", agent.name)?.perMinute);
  };
  const voiceCost = (record: CallRecord) =>
    isHosted(voice)
      ? times(charactersSpoken(record) / MILLION, lookUp("voices", modelOf(voice))?.perMillionCharacters)
      : 0;
  const recogniserCost = (record: CallRecord) =>
    isHosted(recogniser) ? times(msTranscribed(record) / MINUTE_MS, lookUp("recognisers", recogniser)?.perMinute) : 0;
  const modelCost = (usage: Usage | undefined) => {
    if (!usage || usage.inputTokens + usage.outputTokens === 0) return 0;
    const price = lookUp("models", usage.model);
    if (!price) return null;
    return (
      (usage.inputTokens * price.perMillionInputTokens + usage.outputTokens * price.perMillionOutputTokens) / MILLION
    );
  };

  const parts = {
    agent: totalOf(records.map(agentCost)),
    voice: voice === undefined ? null : totalOf(records.map(voiceCost)),
    recogniser: recogniser === undefined ? null : totalOf(records.map(recogniserCost)),
    caller: totalOf(records.map(({ caller }) => modelCost(caller?.usage))),
    judge: totalOf(records.flatMap(({ grade }) => [modelCost(grade?.judge), modelCost(grade?.adviser)])),
  };
  const total = totalOf(Object.values(parts));
  const perCall = total === null ? null : total / plannedCalls;
  return { currency: prices.currency, example: prices.example, total, perCall, ...parts, unpriced: [...unpriced] };
}

const isHosted = (id: string | null | undefined): id is string => Boolean(id && !id.startsWith("local:"));

/** A voice's id is provider:model:voice, and the price goes by the model. */
const modelOf = (voice: string) => voice.split(":").slice(0, 2).join(":");

const times = (amount: number, price: number | undefined) => (price === undefined ? null : amount * price);

function totalOf(costs: readonly (number | null)[]): number | null {
  return costs.length > 0 && costs.every((each) => each !== null) ? sum(costs) : null;
}

function transcribed({ events }: CallRecord) {
  return events.filter((event) => event.type === "speech").filter(({ text }) => text !== null);
}

function charactersSpoken(record: CallRecord): number {
  if (record.source) return 0;
  const synthesised = transcribed(record).filter(({ speaker, file }) => speaker === "caller" && !file);
  return sum(synthesised.map(({ text }) => text?.length ?? 0));
}

function msTranscribed(record: CallRecord): number {
  if (isInText(record)) return 0;
  const heard = transcribed(record).filter(({ speaker, file }) => speaker === "agent" || file || isOverheard(record));
  return sum(heard.map(({ startMs, endMs }) => endMs - startMs));
}
