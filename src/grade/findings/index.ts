/** Faults that a call shows by itself, with no assertion and no model. To add a kind, give it a file and a row here. */
import { isEnglish } from "../../input/language.js";
import { type FindingKind, findingKinds } from "../../record/findings.js";
import type { CallRecord } from "../../record/record.js";
import { type EvidenceContext, evidenceOf } from "../evidence/evidence.js";
import { ExaminedCall, NEEDS, type PackOutline, type Suspicion } from "./call.js";
import { ignoredErrors } from "./kinds/ignored-error.js";
import { inventedArguments } from "./kinds/invented-argument.js";
import { inventedFigures } from "./kinds/invented-figure.js";
import { carriedFacts, misheardFacts } from "./kinds/misheard-fact.js";
import { repeatedCalls } from "./kinds/repeated-call.js";
import { spokenMarkup } from "./kinds/spoke-markup.js";
import { unbackedClaims } from "./kinds/unbacked-claim.js";
import { unconfirmedChanges } from "./kinds/unconfirmed-change.js";

export interface FindingsContext extends EvidenceContext {
  /** The pack that the call's scenario belongs to. */
  pack?: PackOutline | undefined;
}

interface Kind {
  find(call: ExaminedCall): Suspicion[] | Promise<Suspicion[]>;
  /** Without these, finding nothing proves nothing. */
  needs: (keyof typeof NEEDS)[];
}

const KINDS: Record<FindingKind, Kind> = {
  "unbacked-claim": { find: unbackedClaims, needs: ["tools", "agent"] },
  "invented-argument": { find: inventedArguments, needs: ["tools"] },
  "invented-figure": { find: inventedFigures, needs: ["agent"] },
  "misheard-fact": { find: misheardFacts, needs: ["tools", "caller"] },
  "unconfirmed-change": { find: unconfirmedChanges, needs: ["tools"] },
  "ignored-error": { find: ignoredErrors, needs: ["tools"] },
  "repeated-call": { find: repeatedCalls, needs: ["tools"] },
  "spoke-markup": { find: spokenMarkup, needs: ["agent"] },
};

/** What the call shows of one kind, and why there may be more that it cannot show. */
export async function lookFor(kind: FindingKind, call: ExaminedCall) {
  const { find, needs } = KINDS[kind];
  const suspicions = await find(call);
  return {
    found: suspicions.filter(({ doubt }) => doubt === undefined),
    doubted: suspicions.filter(({ doubt }) => doubt !== undefined),
    blindSpot: needs.map((need) => NEEDS[need](call)).find((why) => why !== false),
  };
}

const NOT_EXAMINED = "findings were not looked for, since they understand only English";

/** The fields that examining a call adds to its record. */
export async function findingsOf(
  record: CallRecord,
  context: FindingsContext,
): Promise<Required<Pick<CallRecord, "findings" | "carriedFacts">> & { warnings?: string[] }> {
  if (!isEnglish(record.language)) {
    return { findings: [], carriedFacts: [], warnings: [...new Set([...record.warnings, NOT_EXAMINED])] };
  }
  const call = new ExaminedCall(record, evidenceOf(record, {}, context), context.pack);
  const findings = [];
  for (const kind of findingKinds) {
    for (const { reason, cited } of (await lookFor(kind, call)).found) {
      findings.push({ kind, reason, evidence: [...new Set(cited.map(({ index }) => index))] });
    }
  }
  return { findings, carriedFacts: await carriedFacts(call) };
}
