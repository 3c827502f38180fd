/** Places, grades and hands over one call at a time. `run`, `call`, `load`, the typed API and every worker use it. */

import type { CallMedia } from "../call/medium.js";
import type { CallOrder, FinishedCall } from "../call/place-call.js";
import { messageOf } from "../input/errors.js";
import { measure } from "../record/metrics.js";
import { type CallRecord, FORMAT_VERSION } from "../record/record.js";
import type { RunFile } from "../stats/run-file.js";
import { RunGrader } from "./grader.js";
import { aboutOf, type Placement, Placer } from "./placer.js";
import type { PlannedCall } from "./plan.js";
import type { Prepared } from "./prepare.js";
import type { Resources } from "./resources.js";

/** Where a call's record goes. */
export interface Destination {
  /** The call is over. `failure` is what was thrown, if dialbench could not place it at all. */
  placed(record: CallRecord, media: CallMedia | undefined, failure: unknown): Promise<void>;
  /** The record has its grade and findings, if they could be given. */
  graded(record: CallRecord): Promise<void>;
}

export class Engine {
  readonly placer: Placer;
  readonly grader: RunGrader;

  constructor(
    file: RunFile,
    prepared: Prepared,
    private readonly resources: Resources,
    private readonly note: (text: string) => void,
  ) {
    this.placer = new Placer(resources, prepared);
    this.grader = new RunGrader(file, resources.databases, prepared);
  }

  /** Gives nothing for a call that was stopped before it was dialled. Only the destination can make it reject. */
  async take(call: PlannedCall, placement: Placement, destination: Destination): Promise<CallRecord | undefined> {
    const { metrics } = this.resources.http;
    const { callId, attempt, signal } = placement;
    const startedAt = new Date().toISOString();
    let finished: FinishedCall | undefined;
    let failure: unknown;
    try {
      finished = await this.placer.place(call, placement);
    } catch (error) {
      if (signal.aborted) return undefined;
      failure = error;
    }
    const how = { reason: "harness-error", detail: messageOf(failure), startedAt } as const;
    const record = finished?.record ?? failedRecord(callId, aboutOf(call, attempt), how);
    metrics.callEnded(record);
    this.grader.learnFrom(record);
    await destination.placed(record, finished, failure);
    await this.#grade(record);
    await destination.graded(record);
    if (record.grade) metrics.callGraded(record, call.scenario);
    return record;
  }

  /** A record that cannot be graded now is stored all the same, and is tried again when its run ends. */
  async #grade(record: CallRecord): Promise<void> {
    try {
      await this.grader.complete(record);
    } catch (error) {
      this.note(`The call ${record.id} could not be graded yet: ${messageOf(error)}`);
    }
  }
}

/** The record of a call of which nothing is left but that dialbench failed it. */
export function failedRecord(
  id: string,
  about: CallOrder["about"],
  how: { reason: "interrupted" | "harness-error"; detail: string; startedAt: string; answered?: boolean },
): CallRecord {
  const { reason, detail, startedAt, answered } = how;
  return {
    formatVersion: FORMAT_VERSION,
    id,
    startedAt,
    ...about,
    connection: { status: answered ? "answered" : "unreachable", sipStatus: null, codec: null },
    end: { by: "harness", reason, detail, atMs: 0 },
    metrics: measure([], { ringMs: undefined, answerMs: undefined, firstPacketMs: undefined, endMs: 0 }),
    warnings: [],
    events: [],
    findings: [],
    grade: { passed: false, gradedAt: new Date().toISOString(), assertions: [] },
  };
}
