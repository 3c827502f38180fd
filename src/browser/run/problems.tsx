import { PARTY_TEXT } from "../../report/causes.js";
import type { Example, Party, Problem, RunView } from "../../report/views.js";
import { breakable } from "../call/evidence.js";
import { ClipButton } from "../clips.js";
import { integer, plural } from "../format.js";
import { Icon } from "../parts/icon.js";
import { Mark } from "../parts/verdict.js";
import { useKept } from "../place.js";
import { hrefOf } from "../route.js";

/** What went wrong in a run, under those who can mend it. */
export function Problems({ run }: { run: RunView }) {
  const parties = (Object.keys(PARTY_TEXT) as Party[])
    .map((party) => ({ party, problems: run.problems.filter((each) => each.party === party) }))
    .filter(({ problems }) => problems.length > 0);
  return (
    <section class="card problems" aria-label="What to fix">
      <h2>What to fix {parties.length > 0 && <span class="muted">largest first</span>}</h2>
      {parties.length === 0 && <Nothing run={run} />}
      {parties.map(({ party, problems }) => {
        const [name, advice] = PARTY_TEXT[party];
        return (
          <section key={party} aria-label={name}>
            <h3>
              {name} <span class="muted">{advice}</span>
            </h3>
            {problems.map((problem) => (
              <ProblemRow key={problem.id} run={run} problem={problem} />
            ))}
          </section>
        );
      })}
    </section>
  );
}

function Nothing({ run: { summary, calls } }: { run: RunView }) {
  const missed = summary.completion === null ? undefined : "No call missed.";
  const found = typeof summary.callsWithFindings === "number" ? "Nothing was found." : undefined;
  if (calls.length === 0 || !(missed || found)) return <p class="empty">No call has been examined.</p>;
  return (
    <p class="empty all-well">
      <Mark verdict="pass" /> {missed} {found}
    </p>
  );
}

function ProblemRow({ run, problem }: { run: RunView; problem: Problem }) {
  const { id, party, title, isFinding, calls, examples } = problem;
  const [showsAll, setShowsAll] = useKept(`examples ${run.id} ${id}`, false);
  const goToGrid = () => document.getElementById("calls")?.focus();
  return (
    <article class={`to-fix ${party === "agent" && !isFinding ? "fail" : "ungraded"}`} aria-label={title}>
      <header>
        <b class="size">{integer(calls)}</b>
        <h4>
          {title} {isFinding && <span class="tag">finding: {id}</span>}
        </h4>
        <p>
          <a href={hrefOf({ run: run.id, problem: id })} onClick={goToGrid}>
            {calls === 1 ? "The call" : `All ${plural(calls, "call")}`}
          </a>
          {examples.length > 1 && (
            <button type="button" class="more" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? "Fewer examples" : plural(examples.length - 1, "more example")}
            </button>
          )}
        </p>
      </header>
      <div class="examples">
        {examples.slice(0, showsAll ? undefined : 1).map((example) => (
          <ExampleRow key={example.call} run={run.id} problem={problem} example={example} />
        ))}
      </div>
    </article>
  );
}

function ExampleRow({ run, problem, example }: { run: string; problem: Problem; example: Example }) {
  const { call, name, assertion, reason, moment } = example;
  return (
    <div class="example">
      <div>
        <p>
          {assertion && (
            <>
              <b>{assertion.id}</b>{" "}
              <span class="muted">
                {assertion.calls > 1 ? `in ${plural(assertion.calls, "call")}, such as ` : "in "}
              </span>
            </>
          )}
          <a href={hrefOf({ run, problem: problem.id, call })}>
            {name}
            <Icon name="next" />
          </a>
        </p>
        <p class="muted reason">{breakable(reason)}</p>
      </div>
      {moment && (
        <div class="moment">
          {moment.span && <ClipButton run={run} call={call} span={moment.span} label={`${name} at ${moment.place}`} />}
          <p>
            <time>{moment.place}</time> <bdi>{moment.text}</bdi>
          </p>
        </div>
      )}
    </div>
  );
}
