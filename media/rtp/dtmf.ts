/** Key presses: RFC 4733 events, and audible tones for a far end that did not agree to events. */
import type { Packet } from "./packet.js";

/** Each key at the index of its event code. */
export const KEYS = "0123456789*#ABCD";
export const KEY_DOWN_MS = 120;
export const KEY_GAP_MS = 80;

const END_BIT = 0x80;
const VOLUME_DBM0 = 10;
/** A press whose end packets were all lost is over after this long. */
const PRESS_TIMEOUT_MS = 300;
const SAME_PRESS_MS = 70;
const REMEMBERED_PRESSES = 8;

export interface KeyPress {
  key: string;
  startMs: number;
  endMs: number;
}

export function eventPayload(key: string, durationTicks: number, ended: boolean): Uint8Array {
  return Uint8Array.of(KEYS.indexOf(key), (ended ? END_BIT : 0) | VOLUME_DBM0, durationTicks >> 8, durationTicks);
}

/** Turns the many packets of a press, which share a timestamp, into one report, in whatever order they come. */
export class KeyListener {
  /** The timestamps of the latest presses, newest first. */
  #seen: number[] = [];
  #press: KeyPress | undefined;
  #latest: KeyPress | undefined;

  constructor(private readonly onPress: (press: KeyPress) => void) {}

  /** Returns false for a payload too short to be an event. */
  receive({ payload, timestamp, marker, arrivalMs }: Packet): boolean {
    if (payload.length < 4) return false;
    const key = KEYS[payload[0] ?? 0];
    const ended = ((payload[1] ?? 0) & END_BIT) !== 0;
    if (!key || this.#seen.indexOf(timestamp) > 0) return true;
    if (timestamp !== this.#seen[0]) {
      this.#seen = [timestamp, ...this.#seen].slice(0, REMEMBERED_PRESSES);
      // A long press goes on under a new timestamp (RFC 4733 2.5.1.3), and some relays restamp every packet.
      const goesOn = key === this.#latest?.key && arrivalMs - this.#latest.endMs < SAME_PRESS_MS;
      if (marker || !goesOn || !(this.#press || ended)) {
        this.flush();
        this.#press = this.#latest = { key, startMs: arrivalMs, endMs: arrivalMs };
      }
    }
    if (this.#press) this.#press.endMs = arrivalMs;
    if (ended) this.flush();
    return true;
  }

  tick(atMs: number): void {
    if (this.#press && atMs - this.#press.endMs > PRESS_TIMEOUT_MS) this.flush();
  }

  flush(): void {
    if (this.#press) this.onPress(this.#press);
    this.#press = undefined;
  }
}

const KEYPAD = "123A456B789C*0#D";
const ROW_HZ = [697, 770, 852, 941];
const COLUMN_HZ = [1209, 1336, 1477, 1633];
const TONE_AMPLITUDE = 7000;

export function keyTones(keys: string, sampleRateHz: number): Int16Array {
  const down = (KEY_DOWN_MS * sampleRateHz) / 1000;
  const period = down + (KEY_GAP_MS * sampleRateHz) / 1000;
  return Int16Array.from({ length: period * (keys.length - 1) + down }, (_, index) => {
    const offset = index % period;
    if (offset >= down) return 0;
    const place = KEYPAD.indexOf(keys.charAt(Math.floor(index / period)));
    const wave = (hz = 0) => Math.sin((2 * Math.PI * hz * offset) / sampleRateHz);
    return TONE_AMPLITUDE * (wave(ROW_HZ[place >> 2]) + wave(COLUMN_HZ[place & 3]));
  });
}
