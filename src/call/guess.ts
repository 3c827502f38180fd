import type { Move } from "../caller/caller.js";
import type { CallEvent } from "../record/events.js";

/** The event that a move led to, marked as unsure if the move was a guess. */
export function markingGuess<Event extends CallEvent>(event: Event, move: Move): Event {
  const guess = move.kind === "act" && event.type === "speech" ? move.guess : undefined;
  return guess ? { ...event, unsure: true, asked: guess.asked } : event;
}
