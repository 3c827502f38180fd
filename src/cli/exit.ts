/** Exit codes, and stopping on request. */

export const EXIT = { passed: 0, failed: 1, badInput: 2, harnessFailed: 3, interrupted: 130 } as const;

/** npm passes on a Ctrl-C that the terminal has already delivered, so two within this time are one. */
const ECHO_MS = 500;

/**
 * Aborts on the first Ctrl-C, SIGTERM or SIGHUP, so that calls can be hung up. A second one ends the process at once,
 * unless it is a SIGHUP: a terminal that closes sends several.
 */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstMs: number | undefined;
  const onSignal = () => {
    firstMs ??= performance.now();
    if (performance.now() - firstMs > ECHO_MS) process.exit(EXIT.interrupted);
    stop.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  process.on("SIGHUP", () => stop.abort());
  return stop.signal;
}
