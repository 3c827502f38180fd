/** The agents and packs that a node's operator named, read once. Their secrets never leave the process. */

import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";
import { allOrMistakes, InputError } from "../input/errors.js";
import { nearest } from "../input/issues.js";
import { shownTarget } from "../line/lines.js";
import { type Agent, loadAgent } from "../platforms/agent-file.js";
import { type Configured, configured } from "../run/options/config.js";
import { choicesIn, networkIn } from "../run/options/line.js";
import { modelFor } from "../run/options/models.js";
import type { NodeOptions } from "../run/options/node.js";
import { contentOf, planCalls, select } from "../run/plan.js";
import { type Prepared, prepare } from "../run/prepare.js";
import { type Route, routeTo } from "../run/route.js";
import { PRESETS } from "../scenario/conditions.js";
import { CARD_PACK, type LoadedScenario, loadScenarios } from "../scenario/load.js";
import { loadPrices, type Prices } from "../stats/prices.js";
import { MAX_CALLS, type RunRequest } from "./run-request.js";

/** The scenarios under one path. */
export interface CatalogPack {
  name: string;
  hash: string;
  scenarios: LoadedScenario[];
}

export class Catalog {
  static async load(given: NodeOptions): Promise<Catalog> {
    const options = await configured(given);
    const agents = await allOrMistakes((options.agent ?? []).map(loadAgent));
    const packs = await allOrMistakes((options.pack ?? [CARD_PACK]).map(loadCatalogPack));
    const routes = new Map(agents.map((agent) => [agent, routeTo(agent, choicesIn(options))]));
    // A missing key or secret should stop the server now, and not each run later.
    await allOrMistakes<unknown>([
      networkIn(options),
      modelFor("caller", options.caller),
      modelFor("judge", options.judge),
      modelFor("when-unsure", options.whenUnsure),
    ]);
    const prices = await loadPrices(options.prices);
    return new Catalog(options, byName("--agent", agents), byName("--pack", packs), routes, prices);
  }

  private constructor(
    readonly options: Configured<NodeOptions>,
    readonly agents: ReadonlyMap<string, Agent>,
    readonly packs: ReadonlyMap<string, CatalogPack>,
    readonly routes: ReadonlyMap<Agent, Route>,
    readonly prices: Prices,
  ) {}

  /** One for each agent and pack. */
  get queues(): string[] {
    return [...this.agents.keys()].flatMap((agent) =>
      [...this.packs.keys()].map((pack) => this.queueOf({ agent, pack })),
    );
  }

  /** Nodes share a queue only if they would place and grade its calls alike. */
  queueOf(request: Pick<RunRequest, "agent" | "pack">): string {
    const { name, target, tools, model, prompt } = pick("agent", request.agent, this.agents);
    const { hash } = pick("pack", request.pack, this.packs);
    const { caller, judge, whenUnsure, tts, stt, transcribe } = this.options;
    const alike = [name, shownTarget(target), tools, request.pack, hash, caller, judge, tts, stt, transcribe];
    // Added only where they are set, so that the queues of stored runs keep their names.
    if (model || prompt) alike.push(model, prompt);
    if (whenUnsure && whenUnsure !== "none") alike.push(whenUnsure);
    return `calls-${createHash("sha256").update(JSON.stringify(alike)).digest("hex").slice(0, 24)}`;
  }

  /** The same request gives the same plan on every node that has its queue. */
  async prepare(request: RunRequest): Promise<Prepared> {
    const agent = pick("agent", request.agent, this.agents);
    const { repeat, conditions, concurrency, thresholds } = request;
    const maxMinutes = Math.min(request.maxMinutes ?? Infinity, this.options.maxMinutes ?? Infinity);
    try {
      const scenarios = select(pick("pack", request.pack, this.packs).scenarios, request.only);
      const calls = scenarios.length * repeat * (conditions.length || 1);
      if (calls > MAX_CALLS) throw new InputError(`this would be ${calls} calls, and a run holds at most ${MAX_CALLS}`);
      const prepared = await prepare(planCalls(agent, scenarios, repeat), {
        ...this.options,
        concurrency,
        ...(request.whenUnsure === "none" && { whenUnsure: "none" }),
        threshold: thresholds,
        conditions:
          conditions.length > 0 ? conditions.map((name) => ({ name, settings: { ...PRESETS[name] } })) : undefined,
        maxMinutes: Number.isFinite(maxMinutes) ? maxMinutes : undefined,
      });
      const offered = ["none", prepared.adviser?.id ?? []].flat();
      if (request.whenUnsure !== undefined && !offered.includes(request.whenUnsure)) {
        throw new InputError(
          `whenUnsure: must be ${offered.join(" or ")}; the server's operator names the model with --when-unsure`,
        );
      }
      return prepared;
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.message.replace(/^--(only|threshold)/, "$1")) : error;
    }
  }
}

async function loadCatalogPack(path: string): Promise<CatalogPack> {
  const scenarios = await loadScenarios([path]);
  const { packs, packHash } = contentOf(scenarios);
  const name = packs.length === 1 && packs[0] ? packs[0].name : basename(resolve(path)).replace(/\.ya?ml$/i, "");
  return { name, hash: packHash, scenarios };
}

function byName<Named extends { name: string }>(option: string, all: Named[]): Map<string, Named> {
  const named = new Map(all.map((each) => [each.name, each]));
  const twin = all.find((each) => named.get(each.name) !== each);
  if (twin) throw new InputError(`${option}: two are named ${twin.name}`);
  return named;
}

/** What a request has chosen by name. */
export function pick<Named>(
  kind: "agent" | "pack" | "scenario",
  name: string,
  named: ReadonlyMap<string, Named>,
): Named {
  const found = named.get(name);
  if (found) return found;
  const meant = nearest(name, [...named.keys()]);
  const hint = meant ? `did you mean ${meant}?` : `its operator names them with --${kind}`;
  throw new InputError(`${kind}: the server has none named ${JSON.stringify(name)}; ${hint}`);
}
