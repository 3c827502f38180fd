import { nowMs, type Sound } from "../../media/index.js";
import type { LineEvent } from "./line.js";

/** Typing or clatter may cover a wait, so the turn stays open this long after it, but not for ever. */
const AFTER_NOISE_MS = 3000;
const MAX_NOISY_WAIT_MS = 30_000;

export interface TurnWait {
  /** How long to wait for speech to begin. Ringback and hold start the wait again. */
  replyTimeoutMs: number;
  /** The silence that ends a turn. */
  endOfTurnMs: number;
  signal: AbortSignal;
}

/** Groups the far end's speech into turns. Each stretch of speech is handed to `onSpeech` as soon as it ends. */
export class TurnListener<Heard> {
  #audibleSinceMs: number | undefined;
  #held = false;
  #unanswered: { heard: Heard; startMs: number; endMs: number }[] = [];
  #talkedOverMs = -Infinity;
  #noiseEndMs = -Infinity;
  #waitingToneEndMs = -Infinity;
  readonly #waiting = new Set<() => void>();

  constructor(private readonly onSpeech: (speech: Sound) => Heard) {}

  /** When the speech that has not been answered ended. */
  get speechEndMs(): number {
    return this.#unanswered.at(-1)?.endMs ?? -Infinity;
  }

  handle(event: LineEvent): void {
    if (event.type === "audible") this.#audibleSinceMs = event.atMs;
    if (event.type === "hold" || event.type === "transfer") this.#waitingToneEndMs = event.atMs;
    if (event.type === "hold") this.#held = event.held;
    if (event.type === "quiet") {
      this.#audibleSinceMs = undefined;
      for (const sound of event.sounds) {
        const { kind, startMs, endMs } = sound;
        if (kind === "noise") this.#noiseEndMs = endMs;
        else if (kind !== "speech") this.#waitingToneEndMs = endMs;
        else {
          const heard = this.onSpeech(sound);
          if (endMs > this.#talkedOverMs) this.#unanswered.push({ heard, startMs, endMs });
        }
      }
    }
    for (const wake of this.#waiting) wake();
  }

  /**
   * Waits until the far end has spoken and fallen silent, and returns all of its speech that has not been answered.
   * Returns nothing when no speech came in time. Rejects with the signal's reason.
   */
  async turn(wait: TurnWait, sinceMs = nowMs()): Promise<Heard[]> {
    for (let untilMs = this.#turnEndMs(wait, sinceMs); nowMs() < untilMs; untilMs = this.#turnEndMs(wait, sinceMs)) {
      await this.#change(untilMs, wait.signal);
    }
    wait.signal.throwIfAborted();
    return this.#unanswered.map(({ heard }) => heard);
  }

  /** Waits until the far end is `afterMs` into its turn and still audible. Returns false if the turn is over first. */
  async speaksFor(afterMs: number, wait: TurnWait, sinceMs: number): Promise<boolean> {
    for (;;) {
      const audibleSinceMs = this.#held ? undefined : this.#audibleSinceMs;
      const dueMs = Math.max(this.#unanswered[0]?.startMs ?? audibleSinceMs ?? 0, sinceMs) + afterMs;
      const untilMs = audibleSinceMs === undefined ? this.#turnEndMs(wait, sinceMs) : dueMs;
      if (nowMs() >= untilMs) return audibleSinceMs !== undefined;
      await this.#change(untilMs, wait.signal);
    }
  }

  /** Resolves once a sound that began after `sinceMs` has been audible for `forMs`. */
  async soundLasts(forMs: number, sinceMs: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const dueMs = Math.max(this.#audibleSinceMs ?? Infinity, sinceMs) + forMs;
      if (nowMs() >= dueMs) return;
      await this.#change(dueMs, signal);
    }
  }

  /** Marks a turn as dealt with. Returns false, and keeps it, if the far end has gone on since: it was only a pause. */
  settle(turn: readonly Heard[]): boolean {
    if (this.#audibleSinceMs !== undefined || this.#held || this.#unanswered.length > turn.length) return false;
    this.#unanswered = [];
    return true;
  }

  /** Speech that had ended by `atMs` was cut short on purpose, and needs no answer. */
  talkedOver(atMs: number): void {
    this.#talkedOverMs = atMs;
    this.#unanswered = this.#unanswered.filter(({ endMs }) => endMs > atMs);
  }

  #turnEndMs({ replyTimeoutMs, endOfTurnMs }: TurnWait, sinceMs: number): number {
    if (this.#audibleSinceMs !== undefined || this.#held) return Infinity;
    const spokeLast = this.#unanswered.length > 0 && this.speechEndMs > this.#waitingToneEndMs;
    const untilMs = spokeLast
      ? Math.max(this.speechEndMs, sinceMs) + endOfTurnMs
      : Math.max(this.#waitingToneEndMs, sinceMs) + replyTimeoutMs;
    return Math.max(untilMs, Math.min(this.#noiseEndMs + AFTER_NOISE_MS, untilMs + MAX_NOISY_WAIT_MS));
  }

  async #change(untilMs: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = untilMs === Infinity ? undefined : setTimeout(wake, Math.ceil(untilMs - nowMs()));
      signal.addEventListener("abort", wake);
      this.#waiting.add(wake);
    });
    signal.throwIfAborted();
  }
}
