import { useState } from "preact/hooks";
import type { AgentEntry, NodeEntry, PackEntry, ScheduleEntry } from "../../server/shapes.js";
import type { RunEntry } from "../../store/run-entry.js";
import { integer, percent, plural, when } from "../format.js";
import { useTitle } from "../hooks.js";
import { type Column, Table } from "../parts/table.js";
import { useKept } from "../place.js";
import { hrefOf } from "../route.js";
import { ProgressBar } from "./bars.js";
import { Button } from "./button.js";
import { useLoaded, usePolled } from "./hooks.js";
import { Problem } from "./problem.js";
import { statusOf } from "./progress.js";
import type { Server } from "./server.js";
import { StartForm } from "./start-form.js";

const PAGE = 50;

export function RunsPage({ server }: { server: Server }) {
  useTitle("Runs");
  const [before, setBefore] = useState<string[]>([]);
  const query = new URLSearchParams([["limit", String(PAGE)], ...before.slice(-1).map((id) => ["before", id])]);
  const offer = useLoaded("", () =>
    Promise.all([server.get<AgentEntry[]>("v1/agents"), server.get<PackEntry[]>("v1/packs")]),
  );
  const runs = usePolled(String(query), () => server.get<RunEntry[]>(`v1/runs?${query}`));
  const { data: [nodes, schedules = []] = [] } = usePolled("", () =>
    Promise.all([server.get<NodeEntry[]>("v1/nodes"), server.get<ScheduleEntry[]>("v1/schedules")]),
  );
  const total = (figure: "calls" | "slots") => nodes?.reduce((sum, node) => sum + node[figure], 0) ?? 0;
  const oldest = runs.data?.[PAGE - 1];
  return (
    <main>
      <header class="heading">
        <div>
          <h1>Runs</h1>
          <p class="muted">
            {nodes
              ? `${plural(nodes.length, "node")} · ${total("calls")} of ${plural(total("slots"), "line")} in use`
              : "\u00a0"}
          </p>
        </div>
        <a class="button" href={hrefOf({ page: "import" })}>
          Import calls
        </a>
      </header>
      <Problem text={runs.problem ?? offer.problem} />
      {offer.data && <StartForm server={server} agents={offer.data[0]} packs={offer.data[1]} />}
      {schedules.length > 0 && <Schedules schedules={schedules} />}
      {runs.data && <RunTable runs={runs.data} />}
      {(oldest || before.length > 0) && (
        <div class="actions">
          <Button disabled={before.length === 0} onClick={() => setBefore(before.slice(0, -1))}>
            Newer
          </Button>
          <Button disabled={!oldest} onClick={() => oldest && setBefore([...before, oldest.id])}>
            Older
          </Button>
        </div>
      )}
    </main>
  );
}

const RUN_COLUMNS: Column<RunEntry>[] = [
  ["Pack", "optional muted", ({ packs }) => packs.join(", ")],
  ["Started", "muted", ({ startedAt }) => when(startedAt)],
  [
    null,
    "optional",
    ({ progress, endedAt, completion }) => (!endedAt || completion !== null) && <ProgressBar progress={progress} />,
  ],
  [
    "Calls",
    "number optional",
    ({ progress: { done, planned } }) => (
      <>
        {done < planned && <span class="muted">{integer(done)} of </span>}
        {integer(planned)}
      </>
    ),
  ],
  ["Completion", "number", ({ completion }) => <b>{percent(completion)}</b>],
];

function RunTable({ runs }: { runs: RunEntry[] }) {
  const [chosen, setChosen] = useKept<string[]>("ticked runs", []);
  const toggle = (id: string) =>
    setChosen(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);
  const heading = (run: RunEntry) => (
    <>
      <input
        type="checkbox"
        aria-label={`Compare ${run.agents.join(", ")} of ${when(run.startedAt)}`}
        checked={chosen.includes(run.id)}
        onChange={() => toggle(run.id)}
      />
      {run.agents.map((agent, index) => (
        <a key={agent} href={hrefOf({ run: index === 0 ? run.id : `${run.id}-${index + 1}` })}>
          {agent}
        </a>
      ))}
      {run.status !== "finished" && <span class={`tag ${run.endedAt ? "ungraded" : "agent"}`}>{statusOf(run)}</span>}
      {(run.schedule || (run.imported && run.agents.join() !== "imported")) && (
        <span class="tag">{run.schedule ?? "imported"}</span>
      )}
    </>
  );
  return (
    <section class="card wide" aria-label="History">
      <h2>
        History
        {chosen.length > 1 ? (
          <a href={hrefOf({ compare: chosen.join() })}>Compare {chosen.length} runs</a>
        ) : (
          runs.length > 1 && <span class="muted">Tick runs to compare them</span>
        )}
      </h2>
      {runs.length === 0 ? (
        <p class="empty">There are no runs yet.</p>
      ) : (
        <Table class="runs" rows={runs} columns={[["Agent", "", heading], ...RUN_COLUMNS]} />
      )}
    </section>
  );
}

function Schedules({ schedules }: { schedules: ScheduleEntry[] }) {
  return (
    <section class="card wide" aria-label="Schedules">
      <Table
        rows={schedules}
        columns={[
          ["Schedule", "", ({ name }) => name],
          ["Agent", "", ({ agent }) => agent],
          [
            "When",
            "optional",
            ({ cron, timezone }) => (
              <>
                <code>{cron}</code> <span class="muted">{timezone}</span>
              </>
            ),
          ],
          ["Next run", "muted", ({ nextAt }) => when(nextAt)],
          ["Minutes a day, at most", "number optional", ({ maxMinutesPerDay }) => maxMinutesPerDay ?? "–"],
        ]}
      />
    </section>
  );
}
