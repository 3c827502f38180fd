import type { CallView } from "../../report/views.js";
import { when } from "../format.js";
import { Facts } from "../parts/facts.js";

/** Where a call came from, for one with no line to describe. */
export function SourcePanel({ call: { record, isDated } }: { call: CallView }) {
  const { source, agent, startedAt, id } = record;
  return (
    <Facts
      facts={[
        ["File", source?.file],
        ["Id in the file", source?.id],
        ["Endpoint", source ? undefined : agent.target],
        [isDated ? "Started" : "Imported", when(startedAt)],
        ["Call id", id],
      ]}
    />
  );
}
