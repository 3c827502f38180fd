import { nowMs, type Pcm } from "../../media/index.js";
import type { Caller, Move } from "../caller/caller.js";
import type { Ending, Line } from "../line/line.js";
import type { TurnWait } from "../line/turn-listener.js";
import { roundMs } from "../record/intervals.js";
import type { ToolLog } from "../tools/call-log.js";
import { markingGuess } from "./guess.js";
import type { Timeline } from "./timeline.js";
import type { Playback, Voice } from "./voice.js";

/** After a statement that asks nothing, the agent may be about to go on. */
const BRIEF_WAIT_MS = 2500;
const HOLD_WAIT_MS = 30_000;
const PARTING_WAIT_MS = 4000;
/** The caller stays on the line this long after a tool has run, since the agent has yet to speak of it. */
const AFTER_TOOL_MS = 3000;

export type TurnTiming = Omit<TurnWait, "signal">;

export interface ConversationContext {
  line: Line;
  /** Whoever answers a call speaks first, unless the agent does so at once. */
  inbound: boolean;
  caller: Caller;
  voice: Voice;
  clips: ReadonlyMap<string, Pcm>;
  timeline: Timeline;
  tools: Pick<ToolLog, "busy" | "lastActivityMs">;
  timing: TurnTiming;
  signal: AbortSignal;
}

export class Conversation {
  /** For each of the caller's turns, how long it took to begin once the agent's had ended. */
  readonly thinkingMs: number[] = [];
  #replyTimeoutMs: number;
  #sinceMs = nowMs();

  constructor(private readonly context: ConversationContext) {
    const { replyTimeoutMs } = context.timing;
    this.#replyTimeoutMs = context.inbound ? Math.min(BRIEF_WAIT_MS, replyTimeoutMs) : replyTimeoutMs;
  }

  /** Takes turns until the caller wants to hang up. Rejects when the signal aborts. */
  async takeTurns(): Promise<Ending> {
    const { caller, timeline, signal } = this.context;
    for (;;) {
      if (await this.#speakOver()) continue;
      const turn = await timeline.listener.turn(this.#wait, this.#sinceMs);
      if (this.#awaitsToolResult()) {
        this.#sinceMs = nowMs() - (turn.length > 0 ? 0 : Math.max(0, this.#replyTimeoutMs - AFTER_TOOL_MS));
        continue;
      }
      const turnOverMs = nowMs();
      const texts = caller.listens ? await Promise.all(turn) : [];
      const deciding = new AbortController();
      const either = AbortSignal.any([signal, deciding.signal]);
      try {
        const move = await caller.consider(turn.length > 0 ? texts.join(" ") : undefined, either);
        const perform = await this.#prepare(move);
        signal.throwIfAborted();
        // While the caller was thinking, the agent may have gone on. Then the move answers half a turn, and is dropped.
        if (!timeline.listener.settle(turn)) continue;
        move.commit();
        if (move.kind === "hang-up") return { by: "caller", reason: move.reason, detail: move.detail, atMs: nowMs() };
        await this.#perform(move, perform, turnOverMs);
        this.#replyTimeoutMs = this.#patienceAfter(move);
        this.#sinceMs = nowMs();
      } finally {
        deciding.abort();
      }
    }
  }

  get #wait(): TurnWait {
    const { timing, signal } = this.context;
    return { endOfTurnMs: timing.endOfTurnMs, replyTimeoutMs: this.#replyTimeoutMs, signal };
  }

  /** A tool is running, or has just run and the agent has said nothing since. */
  #awaitsToolResult(): boolean {
    const { tools, timeline } = this.context;
    const lastMs = tools.lastActivityMs ?? -Infinity;
    return tools.busy || (lastMs > timeline.listener.speechEndMs && nowMs() - lastMs < AFTER_TOOL_MS);
  }

  /** Takes the caller's next step over the agent's speech, if it is such a step and the agent speaks long enough. */
  async #speakOver(): Promise<boolean> {
    const { caller, voice, clips, timeline, line, timing, signal } = this.context;
    const overlap = caller.overlap?.();
    if (!overlap) return false;
    const perform = await voice.prepare(overlap.action, clips, signal);
    if (!(await timeline.listener.speaksFor(overlap.afterMs, this.#wait, this.#sinceMs))) return false;
    overlap.commit();
    const event = await perform(line);
    if (event) timeline.add({ ...event, manner: overlap.manner });
    this.#sinceMs = nowMs();
    if (overlap.manner === "interruption") {
      timeline.listener.talkedOver(this.#sinceMs);
      this.#replyTimeoutMs = timing.replyTimeoutMs;
    }
    return true;
  }

  async #prepare(move: Move): Promise<Playback | undefined> {
    const { voice, clips, signal } = this.context;
    if (move.kind === "speak") return voice.stream(move.sentences, signal);
    return move.kind === "act" ? voice.prepare(move.action, clips, signal) : undefined;
  }

  async #perform(move: Move, perform: Playback | undefined, turnOverMs: number): Promise<void> {
    const event = await perform?.(this.context.line);
    if (event?.type !== "speech" && event?.type !== "dtmf") return;
    this.context.timeline.add(markingGuess(event, move));
    this.thinkingMs.push(roundMs(event.startMs - turnOverMs));
  }

  #patienceAfter(move: Move): number {
    const { replyTimeoutMs } = this.context.timing;
    if (move.kind === "listen")
      return move.patience === "brief" ? BRIEF_WAIT_MS : Math.max(HOLD_WAIT_MS, replyTimeoutMs);
    if (move.kind !== "act") return replyTimeoutMs;
    if ("silence" in move.action) return move.action.silence * 1000;
    return move.closing ? Math.min(PARTING_WAIT_MS, replyTimeoutMs) : replyTimeoutMs;
  }
}
