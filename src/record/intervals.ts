export interface Interval {
  startMs: number;
  endMs: number;
}

export const lengthOf = (intervals: readonly Interval[]) =>
  intervals.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0);

/** The parts of `span` that none of the intervals covers. */
export function gapsIn(span: Interval, intervals: readonly Interval[]): Interval[] {
  const gaps: Interval[] = [];
  let fromMs = span.startMs;
  for (const { startMs, endMs } of intervals.toSorted((a, b) => a.startMs - b.startMs)) {
    if (startMs >= span.endMs) break;
    if (startMs > fromMs) gaps.push({ startMs: fromMs, endMs: startMs });
    fromMs = Math.max(fromMs, endMs);
  }
  return fromMs < span.endMs ? [...gaps, { startMs: fromMs, endMs: span.endMs }] : gaps;
}

/** How much of `span` the intervals cover between them. */
export const coveredMs = (span: Interval, intervals: readonly Interval[]) =>
  lengthOf([span]) - lengthOf(gapsIn(span, intervals));

/** Tenths of a millisecond: finer than a sample at 8 kHz says nothing. */
export const roundMs = (ms: number) => Math.round(ms * 10) / 10;
