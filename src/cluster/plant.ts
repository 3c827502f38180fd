/** A node's speech models, lines and call databases: started for the first run that needs them, and kept. */
import { equip } from "../cli/dial.js";
import type { Prepared } from "../cli/prepare.js";
import { Terminal } from "../cli/terminal.js";
import type { Equipment, Reach } from "../run/placer.js";
import { openReach } from "../run/reach.js";
import { Services } from "../run/services.js";
import type { Agent } from "../scenario/agent.js";
import type { SpeechOptions } from "../speech/open.js";
import type { Cluster } from "./queue.js";
import { SharedGate } from "./shared-gate.js";

class Notes extends Terminal {
  constructor(override readonly note: (text: string) => void) {
    super(process.stderr);
  }
}

export class Plant extends Services {
  readonly #speech = new Map<string, ReturnType<Services["speech"]>>();
  readonly #reaches = new Map<Agent, Promise<Reach>>();

  constructor(
    private readonly cluster: Cluster,
    private readonly listening: () => Equipment["http"],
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
    const equipment = await equip({ ...prepared, options: unannounced, routes: new Map() }, this, new Notes(note));
    const reach = await kept(this.#reaches, agent, () => this.own(openReach(route, prepared.network, note)));
    const gate = new SharedGate(database, agent.name, route);
    return { equipment: { ...equipment, reaches: new Map([[agent, { ...reach, gate }]]) }, gate, route };
  }
}

/** What failed to start is tried again for the next run. */
function kept<Key, Value>(all: Map<Key, Promise<Value>>, key: Key, start: () => Promise<Value>): Promise<Value> {
  const starting = all.get(key) ?? start();
  all.set(key, starting);
  starting.catch(() => all.delete(key));
  return starting;
}
