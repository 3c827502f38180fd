import type { RunHeading } from "../../report/views.js";
import type { Leaderboard } from "../../stats/leaderboard.js";
import { integer, plural } from "../format.js";
import { type Column, Table } from "../parts/table.js";
import { useKept } from "../place.js";
import { hrefOf } from "../route.js";

const ROWS_AT_FIRST = 10;

type Scenario = Leaderboard["differing"][number];

/** `runs` are in the leaderboard's order. */
export function Differences({ differing, runs }: { differing: Scenario[]; runs: RunHeading[] }) {
  const [showsAll, setShowsAll] = useKept("differences", false);
  const columns = runs.map(
    (run, rank): Column<Scenario> => [
      run.name,
      "number",
      ({ id, tallies: { [rank]: tally } }) =>
        tally && (
          <a
            class={`tag ${tally.passed === tally.attempted ? "pass" : tally.passed === 0 ? "fail" : "ungraded"}`}
            href={hrefOf({ run: run.id, text: id })}
            aria-label={`${tally.passed} of ${tally.attempted} passed`}
          >
            {tally.passed}/{tally.attempted}
          </a>
        ),
    ],
  );
  return (
    <section class="card" aria-label="Where they differ">
      <h2>
        Where they differ <span class="muted">{plural(differing.length, "scenario")}, the widest gap first</span>
      </h2>
      {differing.length === 0 ? (
        <p class="empty">They pass every scenario equally often.</p>
      ) : (
        <div class="wide">
          <Table
            rows={showsAll ? differing : differing.slice(0, ROWS_AT_FIRST)}
            columns={[["Scenario", "", ({ id }) => id], ...columns]}
          />
        </div>
      )}
      {!showsAll && differing.length > ROWS_AT_FIRST && (
        <button type="button" class="divider more" onClick={() => setShowsAll(true)}>
          Show the other {integer(differing.length - ROWS_AT_FIRST)}
        </button>
      )}
    </section>
  );
}
