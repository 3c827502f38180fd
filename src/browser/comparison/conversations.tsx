import { useState } from "preact/hooks";
import { nameOfChange, SIDES } from "../../report/comparison/wording.js";
import { SLOW_MS } from "../../report/moments.js";
import type { ChangeView, ComparedTurn, RunPair } from "../../report/views.js";
import { breakable } from "../call/evidence.js";
import { ClipButton } from "../clips.js";
import { brief, plural } from "../format.js";
import { Icon } from "../parts/icon.js";
import { Badge } from "../parts/verdict.js";
import { hrefOf } from "../route.js";

/** How many turns before the parting are shown at first. */
const LEAD_IN = 2;
const MAX_REASONS = 3;
const TITLES = { baseline: "Baseline", candidate: "Candidate" };

/** A call of each run, turn against turn. */
export function Conversations({ change, runs }: { change: ChangeView; runs: RunPair }) {
  const { turns, partsAt } = change;
  const [from, setFrom] = useState(Math.max(0, (partsAt ?? 0) - LEAD_IN));
  return (
    <section class="card conversations" aria-label="Conversations">
      <h2>{nameOfChange(change)}</h2>
      <div class="pair ends">
        {SIDES.map((side) => (
          <div key={side}>
            <p>
              <Badge verdict={change[side].verdict} />{" "}
              <a href={hrefOf({ run: runs[side], call: change[side].call })}>
                {TITLES[side]}'s call
                <Icon name="next" />
              </a>
            </p>
            {change[side].reasons.slice(0, MAX_REASONS).map((reason) => (
              <p key={reason} class="muted reason">
                {breakable(reason)}
              </p>
            ))}
          </div>
        ))}
      </div>
      {turns.length === 0 && <p class="empty">Open each call to read it.</p>}
      {turns.length > 0 && partsAt === null && <p class="divider">Both calls say and do the same</p>}
      {from > 0 && (
        <button type="button" class="divider more" onClick={() => setFrom(0)}>
          Show the {plural(from, "earlier turn")}
        </button>
      )}
      {turns.slice(from).map((turn, nth) => (
        <>
          {from + nth === partsAt && <h3 class="divider parting">They part here</h3>}
          <div key={from + nth} class={`pair ${turn.likeness} ${from + nth === partsAt ? "parts" : ""}`}>
            {SIDES.map((side, column) => (
              <Turn
                key={side}
                title={TITLES[side]}
                turn={turn[side]}
                other={column === 0 ? turn.candidate : turn.baseline}
                run={runs[side]}
                call={change[side].call}
              />
            ))}
          </div>
        </>
      ))}
    </section>
  );
}

interface TurnProps {
  title: string;
  turn: ComparedTurn | null;
  other: ComparedTurn | null;
  run: string;
  call: string;
}

function Turn({ title, turn, other, run, call }: TurnProps) {
  if (!turn) return <div class="utterances absent" />;
  const { speaker, place, text, tools, waitMs, span } = turn;
  return (
    <div class={`utterances ${speaker}`}>
      <p class="byline">
        {span && <ClipButton run={run} call={call} span={span} label={`${title}'s ${speaker} at ${place}`} />}
        <span class="actor">{speaker}</span>
        <time>{place}</time>
        {waitMs !== null && <span class={waitMs >= SLOW_MS ? "after slow" : "after"}>after {brief(waitMs)}</span>}
      </p>
      {tools.map(({ text, failed, tookMs }, index) => (
        <p key={index} class="tool">
          <code>{other?.tools.some((each) => each.text === text) === false ? <mark>{text}</mark> : text}</code>
          {failed && <span class="tag fail">error</span>}
          {tookMs !== null && <span class="after">{brief(tookMs)}</span>}
        </p>
      ))}
      <p>
        <bdi>{other ? withNewWordsMarked(text, other.text) : text}</bdi>
      </p>
    </div>
  );
}

const bare = (word: string) => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function withNewWordsMarked(text: string, other: string) {
  const known = new Set(["", ...other.split(/\s+/).map(bare)]);
  return text.split(/(?<=\s)/).map((word, index) => (known.has(bare(word)) ? word : <mark key={index}>{word}</mark>));
}
