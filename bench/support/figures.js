export const percent = (part, whole) => (whole === 0 ? "-" : `${((100 * part) / whole).toFixed(1)}%`);

/** So many items, evenly spaced, with each group keeping its share. Without a size, all of them. */
export function evenSample(items, size, groupOf) {
  if (size === undefined) return items;
  if (!/^[1-9]\d*$/.test(size)) throw new Error(`--sample ${size}: must be a whole number from 1`);
  const sorted = items.toSorted((a, b) => groupOf(a).localeCompare(groupOf(b)));
  const length = Math.min(Number(size), items.length);
  return Array.from({ length }, (_, index) => sorted[Math.floor(((index + 0.5) * sorted.length) / length)]);
}
