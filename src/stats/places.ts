/** Where in its call an event lies, as a reader is told. */

import { placesInText } from "../grade/evidence/moment.js";
import { startOf } from "../record/events.js";
import { type CallRecord, isInText, isOverheard, isRecording } from "../record/record.js";

/** For each event, its time, or in a call in text its turn as the grader's reasons count them. */
export function placesOf(record: CallRecord): string[] {
  if (isInText(record)) return placesInText(record.events).map(({ turn }) => `turn ${turn}`);
  return record.events.map((event) => `${(startOf(event) / 1000).toFixed(1)} s`);
}

/** An imported transcript's times only give an order, and it does not say who ended the call. */
export const isTranscript = (record: CallRecord): boolean => isInText(record) && record.source !== undefined;

export const lengthMsOf = (record: CallRecord): number | null => (isTranscript(record) ? null : record.end.atMs);

/** Where a file does not say when its call took place, `startedAt` is only the time of the import. */
export const isDated = (record: CallRecord): boolean =>
  !record.source || record.source.platform !== undefined || (isOverheard(record) && !isRecording(record));

/** dialbench ended no imported call: there it stands in for whoever the file does not name. */
export const endedBy = ({ source, end }: CallRecord): CallRecord["end"]["by"] | null =>
  source && end.by === "harness" ? null : end.by;

export const messagesIn = ({ events }: CallRecord): number => events.filter(({ type }) => type === "speech").length;
