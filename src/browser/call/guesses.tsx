import type { Inspection } from "./inspection.js";

export function Guesses({ call }: { call: Inspection }) {
  if (call.guesses.length === 0) return null;
  return (
    <section class="guesses" aria-label="Guesses">
      {call.guesses.map(({ event, agentTurn, answer, reply }) => (
        <div key={event}>
          <p>
            <span class="muted">The agent said:</span> <bdi>{agentTurn}</bdi>
          </p>
          <button type="button" onClick={() => call.playEvent(event)}>
            <span class="muted">The caller guessed:</span> <bdi>{answer}</bdi>
          </button>
          {reply && (
            <>
              <p class="muted">
                To answer it, add this under <code>caller</code> in the scenario:
              </p>
              <pre>{reply}</pre>
            </>
          )}
        </div>
      ))}
    </section>
  );
}
