/** The echo that is looked for. */

export const MAX_DELAY_MS = 1200;
/** Frames are placed by their timestamps, which may put an echo a little before the sound that made it. */
export const MIN_DELAY_MS = -120;
/** An echo may be this much louder than the sound that made it, as a ratio of levels. */
export const MAX_GAIN = 2;
