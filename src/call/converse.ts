import { nowMs } from "../../media/clock.js";
import type { Caller } from "../caller/caller.js";
import type { Ending, Line } from "../line/line.js";
import type { Action } from "../scenario/script.js";
import type { ToolLog } from "../tools/desk.js";
import type { Timeline } from "./timeline.js";
import type { Performance } from "./voice.js";

/** After a statement that asks nothing, the agent may be about to go on. */
const BRIEF_WAIT_MS = 2500;
const HOLD_WAIT_MS = 30_000;
const PARTING_WAIT_MS = 4000;
/** The caller stays on the line this long after a tool has run, since the agent has yet to speak of it. */
const AFTER_TOOL_MS = 3000;

export interface TurnTiming {
  endOfTurnMs: number;
  replyTimeoutMs: number;
}

export interface Conversation {
  line: Line;
  caller: Caller;
  timeline: Timeline;
  tools: Pick<ToolLog, "busy" | "lastActivityMs">;
  prepare(action: Action): Promise<Performance>;
  timing: TurnTiming;
  signal: AbortSignal;
}

/** Takes turns until the caller wants to hang up. Rejects when the signal aborts. */
export async function converse(conversation: Conversation): Promise<Ending> {
  const { line, caller, timeline, tools, timing, signal } = conversation;
  const { ear } = timeline;
  const atWork = () => tools.busy || nowMs() - (tools.lastActivityMs ?? -Infinity) < AFTER_TOOL_MS;
  let replyTimeoutMs = timing.replyTimeoutMs;
  let sinceMs = nowMs();

  for (;;) {
    const turn = await ear.turn({ ...timing, replyTimeoutMs, signal }, sinceMs);
    if (turn.length === 0 && atWork()) {
      replyTimeoutMs += AFTER_TOOL_MS;
      continue;
    }
    const texts = caller.listens ? await Promise.all(turn) : [];
    const move = await caller.consider(turn.length > 0 ? texts.join(" ") : undefined);
    const perform = move.kind === "act" ? await conversation.prepare(move.action) : undefined;
    signal.throwIfAborted();
    // While the caller was thinking, the agent may have gone on. Then the move answers half a turn, and is dropped.
    if (!ear.settle(turn)) continue;
    move.commit();

    if (move.kind === "hang-up") return { by: "caller", reason: move.reason, detail: move.detail, atMs: nowMs() };
    if (move.kind === "listen") {
      replyTimeoutMs = move.patience === "brief" ? BRIEF_WAIT_MS : Math.max(HOLD_WAIT_MS, timing.replyTimeoutMs);
    } else if (move.kind === "act") {
      const event = await perform?.(line);
      if (event) timeline.add(event);
      replyTimeoutMs = move.closing ? Math.min(PARTING_WAIT_MS, timing.replyTimeoutMs) : timing.replyTimeoutMs;
    }
    sinceMs = nowMs();
  }
}
