import { nowMs } from "../../media/clock.js";
import type { Sound } from "../../media/hearing.js";
import type { StreamEvent } from "../../media/protocol.js";

export interface TurnWait {
  /** How long to wait for speech to begin. Ringback and hold music start the wait again. */
  replyTimeoutMs: number;
  /** The silence that ends a turn. */
  endOfTurnMs: number;
  signal: AbortSignal;
}

/** Groups the far end's speech into turns. Each stretch of speech is handed to `onSpeech` as soon as it ends. */
export class Ear<Heard> {
  #audible = false;
  #unanswered: Heard[] = [];
  #speechEndMs = -Infinity;
  #waitingToneEndMs = -Infinity;
  #wake: (() => void) | undefined;

  constructor(private readonly onSpeech: (speech: Sound) => Heard) {}

  handle(event: StreamEvent): void {
    if (event.type === "audible") this.#audible = true;
    if (event.type === "quiet") {
      this.#audible = false;
      for (const sound of event.sounds) {
        if (sound.kind === "tone" || sound.kind === "music") this.#waitingToneEndMs = sound.endMs;
        if (sound.kind !== "speech") continue;
        this.#speechEndMs = sound.endMs;
        this.#unanswered.push(this.onSpeech(sound));
      }
    }
    this.#wake?.();
  }

  /**
   * Waits until the far end has spoken and fallen silent, and returns all of its speech that has not been answered.
   * Returns nothing when no speech came in time. Rejects with the signal's reason.
   */
  async turn({ replyTimeoutMs, endOfTurnMs, signal }: TurnWait, sinceMs = nowMs()): Promise<Heard[]> {
    for (;;) {
      signal.throwIfAborted();
      const untilMs =
        this.#unanswered.length > 0
          ? Math.max(this.#speechEndMs, sinceMs) + endOfTurnMs
          : Math.max(this.#waitingToneEndMs, sinceMs) + replyTimeoutMs;
      if (!this.#audible && nowMs() >= untilMs) return [...this.#unanswered];
      await this.#change(this.#audible ? undefined : untilMs - nowMs(), signal);
    }
  }

  /** Marks a turn as dealt with. Returns false, and keeps it, if the far end has gone on since: it was only a pause. */
  settle(turn: readonly Heard[]): boolean {
    if (this.#audible || this.#unanswered.length > turn.length) return false;
    this.#unanswered = [];
    return true;
  }

  #change(timeoutMs: number | undefined, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = timeoutMs === undefined ? undefined : setTimeout(wake, Math.ceil(timeoutMs));
      signal.addEventListener("abort", wake);
      this.#wake = wake;
    });
  }
}
