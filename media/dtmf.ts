/** Key presses: RFC 4733 events, and audible tones for a far end that did not agree to events. */

/** Each key at the index of its event code. */
export const KEYS = "0123456789*#ABCD";
export const KEY_DOWN_MS = 120;
export const KEY_GAP_MS = 80;

const END_BIT = 0x80;
const VOLUME_DBM0 = 10;
/** A press whose end packets were all lost is over after this long. */
const PRESS_TIMEOUT_MS = 300;

export interface KeyPress {
  key: string;
  startMs: number;
  endMs: number;
}

export function eventPayload(key: string, durationTicks: number, ended: boolean): Uint8Array {
  return Uint8Array.of(KEYS.indexOf(key), (ended ? END_BIT : 0) | VOLUME_DBM0, durationTicks >> 8, durationTicks);
}

/** Turns the many packets of a press, which share a timestamp, into one report. */
export class KeyListener {
  #timestamp: number | undefined;
  #press: KeyPress | undefined;

  constructor(private readonly onPress: (press: KeyPress) => void) {}

  /** Returns false for a payload too short to be an event. */
  receive(payload: Uint8Array, timestamp: number, atMs: number): boolean {
    const [code = 0, flags = 0] = payload;
    if (payload.length < 4) return false;
    if (timestamp !== this.#timestamp) {
      this.flush();
      this.#timestamp = timestamp;
      const key = KEYS[code];
      if (key) this.#press = { key, startMs: atMs, endMs: atMs };
    }
    if (this.#press) this.#press.endMs = atMs;
    if (flags & END_BIT) this.flush();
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
