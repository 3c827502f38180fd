import type { Again } from "../../report/views.js";
import { Copyable } from "../parts/copyable.js";

/** How to place this call again. */
export function AgainPanel({ again, placedByScenario }: { again: Again; placedByScenario: boolean }) {
  const { command, draft, draftCommand } = again;
  const rerun = (
    <Copyable title={placedByScenario ? "Run just this scenario" : "Then run it"} what="command" text={command}>
      {placedByScenario && "From the folder where the run was started. "}
      {/ (?:SCENARIOS|AGENT)\b/.test(command) && "Put your own in place of the word in capitals. "}
      Add any options that your network needs.
    </Copyable>
  );
  return (
    <>
      {placedByScenario && rerun}
      {draft ? (
        <Copyable title="A scenario that places this call again" what="scenario" text={draft.yaml}>
          Save it as <code>{draft.file}</code>, in the folder of its pack if it has one.
        </Copyable>
      ) : draftCommand ? (
        <Copyable title="Write a scenario that places this call again" what="drafting command" text={draftCommand} />
      ) : (
        <p class="lead">
          A scenario of this call needs its audio. Download the run, and use <code>dialbench init --from</code>.
        </p>
      )}
      {!placedByScenario && draft && rerun}
    </>
  );
}
