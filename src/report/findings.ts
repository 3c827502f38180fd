/** A summary's findings and carried facts, as every form of the report lists them. The pages import this too. */
import { FACT_KINDS, type FindingKind, findingKinds } from "../record/findings.js";
import type { Summary } from "../stats/summary.js";

/** The kinds that were found, the commonest first. */
export function foundKinds({ findings = {} }: Summary): { kind: FindingKind; count: number }[] {
  return findingKinds
    .map((kind) => ({ kind, count: findings[kind] ?? 0 }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

/** A column for each kind of fact that reached a tool, and a row for each voice and line where there are several. */
export function intactTable({ factsIntact }: Summary) {
  const kinds = FACT_KINDS.filter((kind) => factsIntact?.all[kind]?.carried);
  if (!factsIntact || kinds.length === 0) return { kinds, rows: [] };
  const slices = (by: "voice" | "line", all: typeof factsIntact.byVoice) =>
    Object.keys(all).length > 1
      ? Object.entries(all).map(([name, tallies]) => ({ name: `${by}: ${name}`, tallies }))
      : [];
  const rows = [
    { name: "All", tallies: factsIntact.all },
    ...slices("voice", factsIntact.byVoice),
    ...slices("line", factsIntact.byConditions),
  ].map(({ name, tallies }) => ({
    name,
    cells: kinds.map((kind) => (tallies[kind]?.carried ? `${tallies[kind].intact} of ${tallies[kind].carried}` : "–")),
  }));
  return { kinds, rows };
}
