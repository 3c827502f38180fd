import type { Command } from "commander";
import { FAULTS } from "../../agent/faults.js";
import { spawnAgents } from "../../agent/spawn.js";
import type { CallRecord } from "../../record/record.js";
import { DIAL_OPTIONS, MODEL_OPTIONS } from "../../run/options/dial.js";
import { networkIn } from "../../run/options/line.js";
import { flag, type Values } from "../../run/options/table.js";
import { planCalls, select } from "../../run/plan.js";
import { prepare } from "../../run/prepare.js";
import { withServices } from "../../run/services.js";
import { CARD_PACK, loadScenarios } from "../../scenario/load.js";
import { verdictOf } from "../../stats/summary.js";
import { dial } from "../dial.js";
import { EXIT } from "../exit.js";
import { JSON_OPTION, withOptions } from "../options.js";
import { printJson, Terminal, titleOf } from "../terminal.js";
import { fetchModels } from "./models.js";

const PLANTED = "freeze-card";
/** The terminal follows the first. */
const SCENARIOS = ["stolen-card", PLANTED, "fishing-for-the-address"];
const FAULTY = "faulty Riley";
/** Both ends of every call share this machine's cores. A slow machine takes longer, and gives the same verdicts. */
const DEMO_OPTIONS = {
  short: flag("place only the two calls that show the planted fault"),
  ...MODEL_OPTIONS,
  ...DIAL_OPTIONS,
  replyTimeout: { ...DIAL_OPTIONS.replyTimeout, byDefault: 60 },
  maxDuration: { ...DIAL_OPTIONS.maxDuration, byDefault: 900 },
  ...JSON_OPTION,
};

type DemoOptions = Values<typeof DEMO_OPTIONS>;

export function define(program: Command): void {
  const command = program.command("demo").description("start the reference agent, phone it, and show the verdicts");
  withOptions(command, DEMO_OPTIONS).action(demo);
}

async function demo(options: DemoOptions): Promise<void> {
  const terminal = Terminal.for(options);
  const pack = await loadScenarios([CARD_PACK]);
  const scenarios = (options.short ? [PLANTED] : SCENARIOS).flatMap((id) => select(pack, [id]));
  await fetchModels();

  process.exitCode = await withServices(async (services) => {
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
    const { summary, records, outcome } = await dial(prepared, services, terminal, {
      follow,
      verdictsLast: true,
      // A threshold is on the whole run, and must agree with the figures beside it.
      counts: (record) => options.threshold !== undefined || !isFaulty(record),
      title: (record) =>
        `${titleOf(record)}${isFaulty(record) ? `, with an agent that ${FAULTS["claims-without-acting"]}` : ""}`,
    });
    if (options.json) printJson(summary);
    const exitCode = EXIT[outcome];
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
