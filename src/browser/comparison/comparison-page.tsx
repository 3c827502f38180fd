import {
  CHANGE_KINDS,
  CHANGE_TITLES,
  type ChangeKind,
  conclusionOf,
  nameOfChange,
  reasonOfChange,
  SIDES,
} from "../../report/comparison/wording.js";
import type { ChangeView, ComparisonView, RunHeading, RunPair } from "../../report/views.js";
import { integer, millis, percent, plural, when } from "../format.js";
import { useKeys, useReveal, useTitle } from "../hooks.js";
import { Tiles } from "../parts/facts.js";
import { Notices } from "../parts/notices.js";
import { usePlace } from "../place.js";
import { hrefOf, type Route } from "../route.js";
import { Conversations } from "./conversations.js";

const TONES: Record<ChangeKind, string> = { newlyFailing: "fail", flaky: "ungraded", newlyPassing: "pass" };

interface Props {
  view: ComparisonView;
  runs: RunHeading[];
  route: Route & RunPair;
}

export function ComparisonPage({ view, runs, route }: Props) {
  const pair = { baseline: route.baseline, candidate: route.candidate };
  const [baseline, candidate] = SIDES.map((side) => runs.find(({ id }) => id === pair[side]));
  useTitle("Side by side");
  usePlace(hrefOf(pair));
  const changes = CHANGE_KINDS.flatMap((kind) =>
    view[kind].map((change) => ({ kind, change, name: nameOfChange(change) })),
  );
  const at = Math.max(
    0,
    changes.findIndex(({ name }) => name === route.change),
  );
  const open = changes[at];
  const show = (index: number) => changes[index] && location.replace(hrefOf({ ...pair, change: changes[index].name }));
  useKeys({ n: () => show(at + 1), p: () => show(at - 1) });

  const from = (format: typeof percent, before: number | null | undefined) => `from ${format(before)}`;
  const [earlierMs, laterMs] = [baseline, candidate].map((run) => run?.summary.responseLatencyMs.p50);
  return (
    <main class="comparison">
      <header class="heading">
        <div>
          <h1>Side by side</h1>
          <p class={view.regression ? "fail conclusion" : "muted"}>{conclusionOf(view)}</p>
        </div>
        <dl class="facts strip">
          {[baseline, candidate].map(
            (run, nth) =>
              run && (
                <div key={run.id}>
                  <dt>
                    {nth === 0 ? "Baseline" : "Candidate"}, {when(run.startedAt)}
                  </dt>
                  <dd>
                    <a href={hrefOf({ run: run.id })}>{run.name}</a>
                  </dd>
                </div>
              ),
          )}
        </dl>
      </header>
      <Notices notices={[...view.warnings, leftOutOf(view)]} />
      <Tiles
        tiles={[
          ["Newly failing", integer(view.newlyFailing.length), `${integer(view.stillFailing)} still failing`],
          ["Flaky", integer(view.flaky.length), "both passed and missed"],
          ["Newly passing", integer(view.newlyPassing.length), `${integer(view.stillPassing)} still passing`],
          ["Completion", percent(view.candidate.completion), from(percent, view.baseline.completion)],
          ...(laterMs == null ? [] : [["Response, p50", millis(laterMs), from(millis, earlierMs)]]),
        ]}
      />
      {open ? (
        <div class="changes">
          <nav class="card scrolls" aria-label="Changes">
            {changes.map(({ kind, change, name }, index) => (
              <>
                {kind !== changes[index - 1]?.kind && <h2>{CHANGE_TITLES[kind]}</h2>}
                <ChangeButton
                  key={name}
                  tone={TONES[kind]}
                  current={index === at}
                  onClick={() => show(index)}
                  change={change}
                />
              </>
            ))}
          </nav>
          <Conversations key={open.name} change={open.change} runs={pair} />
        </div>
      ) : (
        <p class="card empty">No scenario newly fails, newly passes or is flaky.</p>
      )}
    </main>
  );
}

function leftOutOf({ baseline, candidate }: ComparisonView): string | false {
  const count = baseline.leftOut + candidate.leftOut;
  return count > 0 && `This leaves out ${plural(count, "call")} that dialbench, its caller or its judge spoiled.`;
}

function ChangeButton(props: { change: ChangeView; tone: string; current: boolean; onClick(): void }) {
  const { change, tone, current, onClick } = props;
  const [before, after] = SIDES.map((side) => `${change[side].passed}/${change[side].attempted}`);
  return (
    <button
      type="button"
      class={`change ${tone}`}
      aria-current={current}
      ref={useReveal<HTMLButtonElement>(current)}
      onClick={onClick}
    >
      <b>{nameOfChange(change)}</b>
      <span class="tag">
        {before} → {after}
      </span>
      <span class="preview muted">{reasonOfChange(change)}</span>
    </button>
  );
}
