import { Hearing, type Sound } from "./hearing.js";
import { Track } from "./track.js";

const RATE_HZ = 16_000;
const FRAME = RATE_HZ / 50;
const FRAMES = 120;
const ECHO_DELAY = 5 * FRAME;

/** A buzz of rising pitch, from `fromS` for 0.6 s, which passes for a vowel. */
function vowelAt(position: number, fromS: number): number {
  const atS = position / RATE_HZ - fromS;
  return atS > 0 && atS < 0.6 ? 8000 * (((120 + 60 * atS) * atS) % 1) - 4000 : 0;
}

/**
 * Hears a made-up line, with an echo and then a reply, so that V8 has compiled the hearing before any call needs it.
 * The first search for an echo is several times slower than later ones, and its thread sends no packet meanwhile.
 */
export function warmUpHearing(): Sound[] {
  const heard: Sound[] = [];
  const track = new Track(RATE_HZ, 0, { unrecorded: true });
  const hearing = new Hearing(track, { onAudible() {}, onQuiet: (sounds) => heard.push(...sounds) });
  for (let start = 0; start < FRAMES * FRAME; start += FRAME) {
    const frameOf = (sampleAt: (position: number) => number) =>
      new Int16Array(FRAME).map((_, n) => sampleAt(start + n));
    hearing.sent(
      frameOf((at) => vowelAt(at, 0.2)),
      start,
    );
    const samples = frameOf((at) => 0.2 * vowelAt(at - ECHO_DELAY, 0.2) + vowelAt(at, 1.5));
    hearing.push({ samples, advance: FRAME, arrivalMs: (1000 * start) / RATE_HZ });
  }
  hearing.close();
  return heard;
}
