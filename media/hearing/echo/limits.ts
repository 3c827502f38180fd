/** The echo that is looked for. */

export const MAX_DELAY_MS = 1200;
/** Frames are placed by their timestamps, which may put an echo a little before the sound that made it. */
export const MIN_DELAY_MS = -120;
/** An echo may be this much louder than the sound that made it, as a ratio of levels. */
export const MAX_GAIN = 2;

/** Only a digital loop returns our audio at its full level, and it does so within this time. */
const MAX_LOOP_DELAY_MS = 400;
const MAX_REFLECTED_GAIN = 0.75;

/** A later copy at full level is the far end's own, as when it plays the same recording. */
export const maxGainAt = (delayMs: number): number => (delayMs <= MAX_LOOP_DELAY_MS ? MAX_GAIN : MAX_REFLECTED_GAIN);
