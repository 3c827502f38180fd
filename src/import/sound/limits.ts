/** A call's audio is held in memory while it is heard, so there is a limit to its length. */
export const MAX_CALL_HOURS = 2;
export const MAX_CALL_MS = MAX_CALL_HOURS * 3_600_000;
