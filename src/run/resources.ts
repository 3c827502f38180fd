/** Starts what a run's calls need, and no more. */
import type { Agent } from "../platforms/agent-file.js";
import type { Prepared } from "./prepare.js";
import type { Connector } from "./route.js";
import type { Http, Services } from "./services.js";
import { openSpeechFor } from "./speech.js";

export type Resources = Awaited<ReturnType<typeof openResources>>;

export async function openResources(prepared: Prepared, services: Services, http: Http, note: (text: string) => void) {
  const { plan, options, callerModel, judge, adviser } = prepared;
  const { notices, names, speechOf } = await openSpeechFor(plan, { ...options, isScripted: !callerModel }, services);
  const ofModels = [callerModel, judge, adviser].flatMap((model) => model?.notice ?? []);
  for (const notice of new Set([...notices, ...ofModels])) note(notice);
  const connectors = new Map<Agent, Connector>();
  for (const [agent, route] of prepared.routes) {
    connectors.set(agent, await services.connector(agent, route, prepared.network, note));
  }
  return { speechOf, speechNames: names, http, connectors, databases: services.databases };
}
