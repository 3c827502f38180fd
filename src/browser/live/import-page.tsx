import { useState } from "preact/hooks";
import type { ImportOffer, PackEntry } from "../../server/shapes.js";
import type { ImportEntry } from "../../store/import-entry.js";
import { integer, plural, when } from "../format.js";
import { useTitle } from "../hooks.js";
import { Notices } from "../parts/notices.js";
import { hrefOf } from "../route.js";
import { ShareBar } from "./bars.js";
import { Button } from "./button.js";
import { useAction, useLoaded, usePolled } from "./hooks.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";
import { UploadForm } from "./upload-form.js";

export function ImportPage({ server }: { server: Server }) {
  useTitle("Import calls");
  const offer = useLoaded("", () =>
    Promise.all([server.get<ImportOffer>("v1/import-options"), server.get<PackEntry[]>("v1/packs")]),
  );
  const imports = usePolled("", () => server.get<ImportEntry[]>("v1/imports"), undefined, 500);
  return (
    <main class="importing">
      <header class="heading">
        <div>
          <h1>Import calls</h1>
          <p class="muted">Time, read and grade calls that took place elsewhere. Each upload becomes a run.</p>
        </div>
      </header>
      <Problem text={imports.problem ?? offer.problem} />
      {offer.data && <UploadForm server={server} offer={offer.data[0]} packs={offer.data[1]} />}
      {imports.data?.[0] && (
        <section class="card" aria-label="Latest imports">
          <h2>Latest imports</h2>
          <ol class="imports">
            {imports.data.map((entry) => (
              <Import key={entry.id} server={server} entry={entry} />
            ))}
          </ol>
        </section>
      )}
    </main>
  );
}

function Import({ server, entry }: { server: Server; entry: ImportEntry }) {
  const { id, status, firstFile, files, progress, run, failure, problems, warnings } = entry;
  const action = useAction(server);
  const [gone, setGone] = useState(false);
  if (gone) return null;
  const hasEnded = status === "finished" || status === "failed";
  const calls = plural(progress.calls, "call");
  const state = {
    waiting: "Waiting for its turn",
    reading: `Reading: ${calls} so far`,
    finished: calls,
    failed: "Failed",
  };
  return (
    <li>
      <div class="actions">
        <div class="about">
          <b>{firstFile}</b> {files > 1 && `and ${integer(files - 1)} more`}
          <p class="muted">
            <span role="status">{state[status]}</span> · {when(entry.startedAt)}
          </p>
        </div>
        {run && (
          <a class="button primary" href={hrefOf({ run })}>
            Open run
          </a>
        )}
        <Button onClick={() => action.run(() => server.delete(`v1/imports/${id}`).then(() => setGone(true)))}>
          {hasEnded ? "Dismiss" : "Cancel"}
        </Button>
      </div>
      {!hasEnded && <ShareBar share={progress.bytes / (progress.totalBytes || 1)} name="Read" />}
      <Problem text={action.error?.message ?? failure} />
      <Notices notices={[problems.length > 0 && "These could not be read:", ...problems]} />
      <Notices notices={warnings} />
    </li>
  );
}
