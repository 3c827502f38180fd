/** Drafts a scenario from a rehearsed call, knowing more or less about it. */
import { regressionOf } from "#src/draft/regression/regression";

export const VIEWS = ["its run", "the record alone", "the words alone"];

/** Gives what `rehearse` takes. Seen by its words alone, a call is as a recording of it would be. */
export async function redraft(loaded, { grade, ...call }, view) {
  const { scenario, pack } = loaded;
  const run = {
    scenarios: [{ ...scenario, pack: pack.pack.name }],
    packs: [pack.pack],
    settings: { caller: "scripted" },
  };
  const sources = {
    "its run": { record: { ...call, grade, scenario: { id: scenario.id } }, run },
    "the record alone": { record: call },
    "the words alone": {
      record: {
        ...call,
        agent: { ...call.agent, tools: "none" },
        events: call.events.filter(({ type }) => type !== "tool"),
      },
    },
  };
  const drafted = await regressionOf(sources[view], { pack: pack.pack });
  // The rows that the call began with are the backend's, which a user would have.
  return { ...drafted, scenario: { ...drafted.scenario, seed: scenario.seed }, pack };
}
