import { useMemo } from "preact/hooks";

const BAR_PX = 2;

/** One speaker's peaks, as a bar for every two pixels. */
export function Wave({ peaks, pxPerPeak }: { peaks: string; pxPerPeak: number }) {
  const { path, widthPx } = useMemo(() => {
    const levels = Uint8Array.from(atob(peaks), (character) => character.charCodeAt(0));
    const widthPx = levels.length * pxPerPeak;
    let path = "";
    for (let px = 0; px < widthPx; px += BAR_PX) {
      const from = Math.floor(px / pxPerPeak);
      const covered = levels.subarray(from, Math.max(from + 1, (px + BAR_PX) / pxPerPeak));
      const level = covered.reduce((highest, each) => Math.max(highest, each), 0);
      if (level > 0) path += `M${px + 0.5} ${-level}V${level}`;
    }
    return { path, widthPx };
  }, [peaks, pxPerPeak]);
  return (
    <svg class="wave" width={widthPx} viewBox={`0 -255 ${widthPx} 510`} preserveAspectRatio="none" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}
