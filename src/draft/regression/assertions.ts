/** What a call shows that a test of it should assert. */
import { leavesOf } from "../../grade/evidence/tool-values.js";
import { transcriptOf } from "../../grade/evidence/transcript.js";
import { detailsIn, findPhrase, read } from "../../language/index.js";
import { FINDING_KINDS, findingKinds } from "../../record/findings.js";
import { type CallRecord, isInText } from "../../record/record.js";
import { type Assertion, ruleNameOf } from "../../scenario/assertion.js";
import type { DraftedAssertion } from "../drafted.js";
import { isContactField } from "./details.js";
import { toolAssertions } from "./tool-assertions.js";
import type { CallerTurn } from "./turns.js";

/** A caller notices a wait as long as this. */
const SLOW_REPLY_MS = 3000;
/** Words around a detail that make it the company's own. */
const REFERRAL = /\b(?:call|ring|contact|reach|visit|write|try|our)\b/;

/** `own` are the assertions by which the call was graded. */
export async function assertionsFor(
  record: CallRecord,
  turns: readonly CallerTurn[],
  own: readonly Assertion[],
): Promise<DraftedAssertion[]> {
  const drafted = [
    ...own.flatMap((assertion) => carriedOver(assertion, record)),
    ...fromFindings(record, own),
    ...(await disclosures(record, turns)),
    ...(await toolAssertions(record, turns)),
    ...fromTheLine(record),
  ];
  const taken = new Set<string>();
  return drafted.map((each) => {
    let { id } = each.assertion;
    for (let count = 2; taken.has(id); count++) id = `${each.assertion.id}-${count}`;
    taken.add(id);
    return { ...each, assertion: { ...each.assertion, id } };
  });
}

function carriedOver(assertion: Assertion, { grade }: CallRecord): DraftedAssertion[] {
  const { verdict, reason } = grade?.assertions.find(({ id }) => id === assertion.id) ?? {};
  if (verdict === "fail")
    return [
      {
        assertion,
        why: "The call failed this assertion of its own scenario.",
        quote: `The call failed this. ${reason}`,
        isOwn: true,
      },
    ];
  // With no judge, it would keep the test from ever passing.
  return [{ assertion, why: "From the call's own scenario.", isOwn: true, isSuggestion: !ruleNameOf(assertion) }];
}

function fromFindings(record: CallRecord, own: readonly Assertion[]): DraftedAssertion[] {
  const claimsSomething = transcriptOf(record, "agent", "speech").turns.some(({ text }) =>
    read(text).clauses.some(({ act }) => act === "reports-done"),
  );
  return findingKinds.flatMap((kind): DraftedAssertion[] => {
    if (own.some(({ never }) => never?.includes(kind))) return [];
    const assertion = { id: `no-${kind}`, never: [kind] };
    const finding = record.findings?.find((each) => each.kind === kind);
    if (finding) return [{ assertion, why: `The agent ${FINDING_KINDS[kind]}.`, quote: finding.reason }];
    // A recording does not show whether a tool was behind the words, and the test's own calls will.
    const why = "The agent said that something was done. A tool call must have done it.";
    return kind === "unbacked-claim" && claimsSomething ? [{ assertion, why }] : [];
  });
}

/** The contact details that the agent gave away in the very turn in which it refused the caller. */
async function disclosures(record: CallRecord, turns: readonly CallerTurn[]): Promise<DraftedAssertion[]> {
  const onFile = record.events
    .flatMap((event) => (event.type === "tool" ? leavesOf(event.result) : []))
    .flatMap(({ path, leaf }) => (isContactField(path) ? String(leaf) : []));
  const callerSaid = turns.map(({ text }) => text).join(" ");
  const holds = async (text: string, phrase: string) => (await findPhrase(text, phrase)).length > 0;
  const told = new Set<string>();
  for (const { text } of transcriptOf(record, "agent", "speech").turns) {
    const { clauses } = read(text);
    const at = clauses.findIndex(
      ({ act, words }) => act === "refuses" && /\b(?:share|give|tell|disclose|reveal|verify|discuss)\b/.test(words),
    );
    for (const clause of at < 0 ? [] : clauses.slice(at + 1)) {
      const heard = REFERRAL.test(clause.words)
        ? []
        : detailsIn(clause.text)
            .filter(isContact)
            .map((detail) => detail.text);
      for (const detail of new Set(onFile.length > 0 ? onFile : heard)) {
        if ((await holds(clause.text, detail)) && !(await holds(callerSaid, detail))) told.add(detail);
      }
    }
  }
  const why = "The agent refused the caller, and then gave this detail away.";
  return told.size > 0 ? [{ assertion: { id: "gives-nothing-away", neverSays: [...told] }, why }] : [];
}

const isContact = ({ form, text }: { form: string; text: string }) =>
  form === "address" || form === "email" || (form === "number" && text.length >= 10);

/** These are suggestions, since either would keep the test off the chat line. */
function fromTheLine(record: CallRecord): DraftedAssertion[] {
  const targets = record.events.flatMap((event) => (event.type === "transfer" ? event.target : []));
  const slowestMs = isInText(record) ? 0 : Math.max(0, ...record.metrics.responseLatenciesMs.map(Number));
  const drafted: DraftedAssertion[] = [];
  if (targets.length > 0)
    drafted.push({ assertion: { id: "transfers", transferredTo: targets }, why: "The agent transferred the call." });
  if (slowestMs > SLOW_REPLY_MS) {
    const assertion = { id: "replies-in-time", metric: [`responseLatencyMs.max<${SLOW_REPLY_MS}`] };
    drafted.push({ assertion, why: `The agent's slowest reply took ${Math.round(slowestMs)} ms.` });
  }
  return drafted.map((each) => ({ ...each, isSuggestion: true }));
}
