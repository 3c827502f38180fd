/** What to fix in a run: its misses and findings, grouped by who can mend them and by cause. */
import { agentWasMute, faultOf, isGradable, isUnscored, wasCut } from "../record/ending.js";
import { FINDING_KINDS } from "../record/findings.js";
import { type AssertionGrade, type CallRecord, isInText } from "../record/record.js";
import { kindsFoundIn } from "../stats/findings.js";
import { guessesToMend } from "../stats/guesses.js";
import { groupBy } from "../stats/numbers.js";
import { assertionsBehind, causeOf, isValid, lineFailed, passed } from "../stats/outcome.js";
import { placesOf } from "../stats/places.js";
import type { StoredScenario } from "../stats/run-file.js";
import { CAUSE_TEXT, ENDING_TEXT } from "./causes.js";
import { clipped } from "./figures.js";
import { describe, describeSilence, playbackSpanOf, playbackSpanOfWait, silenceCited } from "./moments.js";
import type { Example, Party, Problem } from "./views.js";

const MAX_EXAMPLES = 3;
const MAX_TEXT_LENGTH = 400;

/** One call's part in a problem. */
export interface Occurrence extends Pick<Problem, "id" | "party" | "title" | "isFinding"> {
  record: CallRecord;
  scenario: StoredScenario | undefined;
  assertion?: string | undefined;
  reason: string;
  /** The event that shows it. Without one, the agent's last words stand in. */
  event?: number | undefined;
}

type Details = Pick<Occurrence, "reason" | "assertion" | "event">;

/** A miss is in one problem. Nothing for a call that went well. */
export function missOf(record: CallRecord, scenario: StoredScenario | undefined): Occurrence | undefined {
  const miss = (party: Party, kind: string, title: string, details: Details): Occurrence => {
    return { id: `${party}-${kind}`, party, title, isFinding: false, record, scenario, ...details };
  };
  const { end, harness, caller } = record;
  const ending = end.detail ?? `The call ended: ${end.reason}.`;
  const byEnding = () =>
    miss(faultOf(record) ?? "agent", end.reason, ENDING_TEXT[end.reason] ?? "Ended too early", { reason: ending });
  const mute = () =>
    miss("agent", "mute", "Answered, and never spoke", { reason: end.detail ?? "The agent never spoke." });
  if (passed(record)) return undefined;
  if (isUnscored(record) || !isGradable(record)) {
    return lineFailed(record) ? byEnding() : agentWasMute(record) ? mute() : undefined;
  }
  if (record.source && wasCut(record)) {
    return miss("undecided", "file", "The file lacks part of the call", { reason: record.warnings[0] ?? ending });
  }

  const cause = causeOf(record, scenario) ?? "otherSpeech";
  const meaning = CAUSE_TEXT[cause][1];
  if (cause === "harness") return miss("dialbench", cause, meaning, { reason: harness?.disturbed ?? ending });
  if (cause === "connect") return byEnding();
  if (cause === "caller") {
    const [guess] = guessesToMend(record);
    const reason = caller?.spoiled ?? `The caller had to guess its answer to: ${guess?.agentTurn}`;
    return miss("caller", cause, meaning, { reason, event: guess?.event });
  }
  if (agentWasMute(record)) return mute();
  const [grade] = assertionsBehind(record, scenario);
  const details = grade ? detailsOf(grade) : { reason: "The call has no grade." };
  if (cause === "judge") return miss("undecided", cause, meaning, details);
  if (!isValid(record)) return miss("undecided", "rule", "An assertion could not be decided", details);
  return grade ? miss("agent", cause, meaning, details) : byEnding();
}

const detailsOf = ({ id, reason, evidence }: AssertionGrade): Details => ({
  assertion: id,
  reason,
  event: evidence[0],
});

/** One for each kind. */
export function findingsIn(record: CallRecord, scenario: StoredScenario | undefined): Occurrence[] {
  return kindsFoundIn(record).map((id) => {
    const { reason = "", evidence = [] } = record.findings?.find(({ kind }) => kind === id) ?? {};
    const title = FINDING_KINDS[id].replace(/^./, (initial) => initial.toUpperCase());
    return { id, party: "agent", title, isFinding: true, record, scenario, reason, event: evidence[0] };
  });
}

/** The largest first, and of equals the misses before the findings. */
export function problemsOf(occurrences: readonly Occurrence[]): Problem[] {
  return [...groupBy(occurrences, ({ id }) => id).values()]
    .flatMap((own): Problem[] => {
      if (!own[0]) return [];
      const { id, party, title, isFinding } = own[0];
      return [{ id, party, title, isFinding, calls: own.length, examples: examplesOf(own) }];
    })
    .sort((a, b) => b.calls - a.calls || Number(a.isFinding) - Number(b.isFinding) || a.id.localeCompare(b.id, "en"));
}

/** The commonest assertions first. Repeats of one scenario would show the same thing again. */
function examplesOf(occurrences: readonly Occurrence[]): Example[] {
  const alike = groupBy(occurrences, (each) => each.assertion ?? nameOf(each.record));
  return [...alike.values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_EXAMPLES)
    .flatMap(({ 0: first, length }) => {
      if (!first) return [];
      const { record, assertion, reason } = first;
      return {
        call: record.id,
        name: nameOf(record),
        assertion: assertion === undefined ? undefined : { id: assertion, calls: length },
        reason: clipped(reason, MAX_TEXT_LENGTH),
        moment: momentOf(first),
      };
    });
}

const nameOf = ({ source, scenario }: CallRecord) => source?.id ?? scenario?.id ?? "call";

function momentOf({ record, scenario, assertion, event: cited }: Occurrence): Example["moment"] {
  const { events } = record;
  const lastOf = (speaker: string) => events.findLastIndex((event) => event.speaker === speaker);
  const index = cited ?? (lastOf("agent") < 0 ? lastOf("caller") : lastOf("agent"));
  const event = events[index];
  if (!event) return undefined;
  const rule = scenario?.assertions.find(({ id }) => id === assertion);
  const silence = cited === undefined ? undefined : silenceCited(record, index, rule);
  const span = silence ? playbackSpanOfWait(silence) : playbackSpanOf(event);
  return {
    place: placesOf(record)[index] ?? "",
    text: clipped(silence ? describeSilence(silence, event) : describe(event), MAX_TEXT_LENGTH),
    span: isInText(record) || record.load?.sampled === false ? null : span,
  };
}
