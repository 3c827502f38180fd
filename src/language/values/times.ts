/** Times of day as people say and type them. */
import { type MatchContext, pattern, type Reader } from "./normal-text.js";
import type { Value } from "./value.js";

const HOUR = "(?<hour>[01]?\\d|2[0-3])";
const MINUTES = "(?:(?::| point | |-)(?<minutes>[0-5]\\d|0 [1-9])(?::[0-5]\\d)?)";
const OCLOCK = "(?: (?<oclock>oclock|[o0] clock))?";
const PART = "morning|afternoon|evening|night";
const HALF = `(?: (?:, )?(?<half>[ap] ?m(?! i\\b(?! (?:am|have|can|will|would)))|in the (?:${PART})|at night|tonight|noon|midnight|this (?:${PART})))?`;
const LEADING_HALF = `(?:(?<lead>${PART}) (?:at |around )?)?`;

/** A number after these is a time, unless it counts something. */
const TIME_LEAD = /\b(?:at|around|after|before|until|till|by|from|between) $/;
const AFTER_A_TIME =
  /^(?:$| [,._]| (?:or|and|to|on|with|for|in|is|works?|would|will|which|that|then|please|tomorrow|today|instead|sharp|right|correct|available|open|free|do|does|shall|should|can|if|but|so|i|we|you|next|this)\b)/;
const HOURS_12 = 720;

function timeOf(hour: number, minutes: number, half: string | undefined, is24Hour: boolean): Value {
  const early = ((hour % 12) * 60 + minutes + HOURS_12) % HOURS_12;
  if (hour > 12 || hour === 0 || (is24Hour && !half)) return { kind: "time", readings: [hour * 60 + minutes] };
  if (!half) return { kind: "time", readings: [early, early + HOURS_12] };
  const isSmallHours = /night/.test(half) && (hour === 12 || hour < 5);
  const isMorning = /^a ?m$|morning/.test(half) || isSmallHours;
  // "Quarter to 12 pm" is still in the morning.
  const named = ((hour % 12) + (isMorning ? 0 : 12)) * 60 + minutes;
  const inEvening = hour === 12 && minutes < 0 && /morning/.test(half) ? HOURS_12 : 0;
  return { kind: "time", readings: [(named + inEvening + 2 * HOURS_12) % (2 * HOURS_12)] };
}

/** "At ten", "Tuesday three forty", and the second half of "at ten or eleven thirty". */
function standsAsTime({ before, after, expectsTimes }: MatchContext, hasMinutes: boolean): boolean {
  if (expectsTimes && hasMinutes && !/\d (?:, )?$/.test(before) && !/^ \d(?! oclock)/.test(after)) return true;
  if (!AFTER_A_TIME.test(after)) return false;
  if (/\b(?:at|around) $/.test(before)) return !/^ (?:, )?\d/.test(after) || /\b(?:or|and)\b/.test(after);
  const isListed = /\b(?:at|around) (?:[\d: ]+, )*[\d: ]+(?:, )?(?:or |and )?$/.test(before) && !/\d $/.test(before);
  const leadsToTime = /^ (?:, [\d: ]+)*(?:, )?(?:or|and|to) [\d: ]+ (?:[ap] ?m|oclock|in the)\b/.test(after);
  const followsDate = hasMinutes && /_ (?:, )?(?:or )?$/.test(before);
  return (
    isListed ||
    leadsToTime ||
    followsDate ||
    (TIME_LEAD.test(before) && (hasMinutes || /(?:after|before|until|till) $/.test(before)))
  );
}

const OFFSETS: Record<string, number> = { half: 30, quarter: 15 };

export const TIME_READERS: Reader[] = [
  {
    pattern: pattern(
      `(?:a )?(?<offset>half|quarter|5|10|20|25|\\d\\d? minutes) (?<way>past|after|to|till|before) (?:${HOUR}|(?<named>noon|midnight))(?! [0-5]\\d)${OCLOCK}${HALF}`,
    ),
    read({ offset = "", way, hour = "12", named, half }, { before, written }) {
      // "From 10 to 3" is two times.
      const isSpan = /\b(?:from|between|open) $/.test(before) || (/^\d/.test(written) && !/\bat $/.test(before));
      if (/^\d+$/.test(offset) && way !== "past" && (isSpan || !(half || /\bat $/.test(before)))) return undefined;
      const minutes = (OFFSETS[offset] ?? Number.parseInt(offset, 10)) * (way === "past" || way === "after" ? 1 : -1);
      return timeOf(Number(hour), minutes, named ?? half, false);
    },
  },
  {
    pattern: pattern(`half ${HOUR}${HALF}`),
    read: ({ hour, half }, around) =>
      half || standsAsTime(around, true) ? timeOf(Number(hour), 30, half, false) : undefined,
  },
  {
    // A recogniser often drops the colon.
    pattern: pattern(`(?<hour>1[0-2]|[1-9])(?<minutes>[0-5]\\d)${HALF}`),
    read: ({ hour, minutes, half }, { before, after }) =>
      half || (/\bat $/.test(before) && AFTER_A_TIME.test(after) && !/^ (?:, )?\d/.test(after))
        ? timeOf(Number(hour), Number(minutes), half, false)
        : undefined,
  },
  {
    pattern: pattern(`${LEADING_HALF}(?<![\\d]-)${HOUR}${MINUTES}?${OCLOCK}${HALF}`),
    read({ lead, hour = "", minutes, oclock, half }, around) {
      const hasColon = around.written.includes(":");
      const isLed = lead !== undefined && !/\bgood $/.test(around.before) && AFTER_A_TIME.test(around.after);
      const isTime = half || oclock || hasColon || isLed || (Number(hour) <= 12 && standsAsTime(around, !!minutes));
      if (!isTime) return undefined;
      const is24Hour = hasColon && hour.startsWith("0");
      return timeOf(Number(hour), Number(minutes?.replace(" ", "") ?? 0), half ?? lead, is24Hour);
    },
  },
  {
    pattern: pattern("(?<named>noon|midday|midnight)"),
    read: ({ named }) => ({ kind: "time", readings: [named === "midnight" ? 0 : HOURS_12] }),
  },
];
