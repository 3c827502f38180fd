/** How many calls a load run places, and when. */
import { InputError } from "../../input/errors.js";
import type { Limits } from "../limiter.js";

export const MAX_CALLS = 100_000;
export const MAX_CONCURRENCY = 10_000;
export const MAX_RATE = 1000;
export const MAX_STAGES = 50;
const DEFAULT_CALLS = 10;
/** With no rate given, lines fill at this rate, or faster where that would take longer than `FILL_S`. */
const FILL_RATE = 100;
const FILL_S = 4;
const SHORT_CALL_S = 10;

export interface StageRequest {
  concurrency?: number | undefined;
  rate?: number | undefined;
  durationS?: number | undefined;
}

export interface ShapeRequest extends StageRequest {
  calls?: number | undefined;
  stages?: readonly StageRequest[] | undefined;
}

export interface Stage {
  name: string;
  /** Which of the two figures below the stage aims at. The other is only a limit. */
  holds: "concurrency" | "rate";
  concurrency: number;
  /** Calls a second. */
  rate: number;
  /** `null`: until the run has placed its calls. */
  durationMs: number | null;
}

export interface Shape {
  stages: Stage[];
  /** The run ends after this many, even in the middle of a stage. */
  calls: number;
  /** The limits of the trunk or platform that hold the run below what was asked for. */
  heldTo: string[];
}

export function shapeOf(request: ShapeRequest, limits: Limits): Shape {
  const { stages: asked, durationS } = request;
  if (asked && durationS !== undefined) throw new InputError("--duration: each of the --stages has its own");
  if (asked && asked.length > MAX_STAGES) throw new InputError(`--stages: there may be at most ${MAX_STAGES}`);
  const timed = asked !== undefined || durationS !== undefined;
  const calls = request.calls ?? (timed ? MAX_CALLS : (request.concurrency ?? DEFAULT_CALLS));
  const heldTo = new Set<string>();

  const stages = (asked ?? [request]).map((own): Stage => {
    const holds = own.concurrency === undefined && own.rate !== undefined ? "rate" : "concurrency";
    const wanted = own.concurrency ?? request.concurrency ?? (holds === "rate" ? MAX_CONCURRENCY : DEFAULT_CALLS);
    const concurrency = Math.min(wanted, calls, request.concurrency ?? Infinity, limits.concurrency ?? Infinity);
    const wantedRate = own.rate ?? request.rate;
    const rate = Math.min(
      wantedRate ?? Math.min(MAX_RATE, Math.max(FILL_RATE, concurrency / FILL_S)),
      request.rate ?? Infinity,
      limits.callsPerSecond ?? Infinity,
    );
    if (concurrency === limits.concurrency && concurrency < Math.min(wanted, calls)) heldTo.add(atOnce(concurrency));
    if (rate === limits.callsPerSecond && rate < (wantedRate ?? Infinity)) heldTo.add(aSecond(rate));
    const name = holds === "rate" ? aSecond(rate) : atOnce(concurrency);
    return { name, holds, concurrency, rate, durationMs: own.durationS === undefined ? null : own.durationS * 1000 };
  });
  return { stages, calls, heldTo: [...heldTo] };
}

/** How many calls a rate brings at once depends on the agent, so for those stages this is a guess. */
export function expectedAtOnce({ stages }: Shape): number {
  const guess = ({ concurrency, rate }: Stage) => Math.min(concurrency, Math.ceil(rate * SHORT_CALL_S));
  return Math.max(...stages.map((stage) => (stage.holds === "rate" ? guess(stage) : stage.concurrency)));
}

const atOnce = (calls: number) => `${calls} at once`;
const aSecond = (calls: number) => `${calls} a second`;
