/** Keeps labels on a time axis from covering each other. One for which there is no room is left out. */

interface Label {
  atPx: number;
  widthPx: number;
}

const MAX_ROWS = 3;
const MAX_SHIFT_PX = 220;

/** Puts each label in the first row that has room, to the left of its mark if it would pass the axis's end. */
export function stack<Item extends Label & { endPx: number }>(labels: Item[], axisPx: number) {
  const filledPx = Array<number>(MAX_ROWS).fill(-Infinity);
  return labels.map((label) => {
    const side = label.atPx + label.widthPx > axisPx ? "left" : "right";
    const fromPx = side === "left" ? label.atPx - label.widthPx : label.atPx;
    const row = filledPx.findIndex((px) => px <= fromPx);
    if (row < 0) return { ...label, row: MAX_ROWS, side: undefined };
    filledPx[row] = Math.max(label.endPx, fromPx + label.widthPx);
    return { ...label, row, side };
  });
}

/** Keeps the labels in one row and in order, shifting each from its mark as far as it must go. */
export function flow<Item extends Label>(labels: Item[], axisPx: number) {
  let filledPx = 0;
  const placed = labels.map((label): Item & { shiftPx?: number } => {
    const shiftPx = Math.max(0, filledPx - label.atPx);
    if (shiftPx > MAX_SHIFT_PX) return label;
    filledPx = label.atPx + shiftPx + label.widthPx;
    return { ...label, shiftPx };
  });
  let limitPx = axisPx + 10;
  for (const label of placed.toReversed()) {
    if (label.shiftPx === undefined) continue;
    label.shiftPx = Math.min(label.shiftPx, limitPx - label.widthPx - label.atPx);
    limitPx = label.atPx + label.shiftPx;
  }
  return placed;
}
