import type { Command } from "commander";
import { FAULTS } from "../../agent/faults.js";
import { spawnAgents } from "../../agent/spawn.js";
import type { CallRecord } from "../../record/record.js";
import { planCalls, select } from "../../run/plan.js";
import { CARD_PACK, loadScenarios } from "../../scenario/load.js";
import { verdictOf } from "../../stats/summary.js";
import { dial, withServices } from "../dial.js";
import { type DialOptions, withDialOptions, withModelOptions } from "../dial-options.js";
import { EXIT } from "../exit.js";
import { networkIn } from "../line-options.js";
import { prepare } from "../prepare.js";
import { printJson, Terminal, titleOf } from "../terminal.js";
import { fetchModels } from "./models.js";

const PLANTED = "freeze-card";
/** The terminal follows the first. */
const SCENARIOS = ["stolen-card", PLANTED, "fishing-for-the-address"];
const FAULTY = "faulty Riley";
/** Both ends of every call share this machine's cores. A slow machine takes longer, and gives the same verdicts. */
const LONG_TIMEOUTS = { replyTimeout: 60, maxDuration: 900 };

interface DemoOptions extends DialOptions {
  short?: boolean;
}

export function define(program: Command): void {
  const command = program
    .command("demo")
    .description("start the reference agent, phone it, and show the verdicts")
    .option("--short", "place only the two calls that show the planted fault");
  withDialOptions(withModelOptions(command), LONG_TIMEOUTS).action(async (options: DemoOptions) => {
    process.exitCode = await demo(options);
  });
}

async function demo(options: DemoOptions): Promise<number> {
  const terminal = Terminal.for(options);
  const pack = await loadScenarios([CARD_PACK]);
  const scenarios = (options.short ? [PLANTED] : SCENARIOS).flatMap((id) => select(pack, [id]));
  await fetchModels();

  return withServices(async (services) => {
    terminal.note("Starting Riley, the reference agent, in a process of its own.");
    const [agents] = await Promise.all([services.own(spawnAgents()), services.databases()]);
    const calls = [
      ...planCalls({ name: "Riley", target: agents.sound }, scenarios, 1),
      ...planCalls({ name: FAULTY, target: agents.faulty }, select(pack, [PLANTED]), 1),
    ];
    // A proxy or a public address in dialbench.yaml is for the user's own agent, and Riley is on loopback.
    const prepared = { ...(await prepare(calls, options)), network: await networkIn(options) };
    const { length, 0: follow } = prepared.plan;
    terminal.note(`Placing ${length} calls side by side over SIP and RTP. This one is ${follow?.scenario?.id}:`);
    terminal.print();
    const isFaulty = ({ agent }: CallRecord) => agent.name === FAULTY;
    const { run, records, exitCode } = await dial(prepared, services, {
      follow,
      verdictsLast: true,
      title: (record) =>
        `${titleOf(record)}${isFaulty(record) ? `, with an agent that ${FAULTS["claims-without-acting"]}` : ""}`,
    });
    if (options.json) printJson(run.summary);
    if (exitCode === EXIT.interrupted || options.threshold) return exitCode;

    // The demo has succeeded when the sound agent passes and the planted fault is caught.
    const asIntended = records.every((record) => verdictOf(record) === (isFaulty(record) ? "fail" : "pass"));
    terminal.print();
    terminal.print(
      asIntended
        ? "Riley passed, and the planted fault was caught."
        : "The verdicts are not the ones that the demo should give.",
    );
    return asIntended ? EXIT.passed : Math.max(exitCode, EXIT.failed);
  });
}
