/** A node's speech models, lines and call databases: started for the first run that needs them, and kept. */
import { equip } from "../cli/dial.js";
import type { Prepared } from "../cli/prepare.js";
import { Terminal } from "../cli/terminal.js";
import type { Agent } from "../platforms/agent-file.js";
import type { SpeechOptions } from "../providers/speech/open.js";
import type { CallResources, Connector } from "../run/placer.js";
import { openConnector } from "../run/route.js";
import { Services } from "../run/services.js";
import type { Cluster } from "./queue.js";
import { SharedLimiter } from "./shared-limiter.js";

class Notes extends Terminal {
  constructor(override readonly note: (text: string) => void) {
    super(process.stderr);
  }
}

export class NodeServices extends Services {
  readonly #speech = new Map<string, ReturnType<Services["speech"]>>();
  readonly #connectors = new Map<Agent, Promise<Connector>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly listening: () => CallResources["http"],
  ) {
    super();
  }

  override speech(options: SpeechOptions) {
    return kept(this.#speech, JSON.stringify(options), () => super.speech(options));
  }

  override async http() {
    return this.listening();
  }

  /** After the speech process has died, as it does when memory runs out. */
  forgetSpeech(): void {
    this.#speech.clear();
  }

  /** A server's run has one agent. */
  async equip(prepared: Prepared) {
    const { database, log } = this.cluster;
    const note = (text: string) => log.warn(text);
    const [[agent, route] = []] = prepared.routes;
    if (!agent || !route) throw new Error("the run has no agent");
    const unannounced = { ...prepared.options, httpPort: 0, publicUrl: undefined };
    const resources = await equip({ ...prepared, options: unannounced, routes: new Map() }, this, new Notes(note));
    const connector = await kept(this.#connectors, agent, () => this.own(openConnector(route, prepared.network, note)));
    const limiter = new SharedLimiter(database, agent.name, route);
    return { resources: { ...resources, connectors: new Map([[agent, { ...connector, limiter }]]) }, limiter, route };
  }
}

/** What failed to start is tried again for the next run. */
function kept<Key, Value>(all: Map<Key, Promise<Value>>, key: Key, start: () => Promise<Value>): Promise<Value> {
  const starting = all.get(key) ?? start();
  all.set(key, starting);
  starting.catch(() => all.delete(key));
  return starting;
}
