/** A mistake in what the user gave us, found before dialling. The message names the cause; the exit code is 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** dialbench or one of its providers failed, through no fault of the agent. The exit code is 3. */
export class HarnessError extends Error {
  override name = "HarnessError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Like `Promise.all`, but users see all of their mistakes at once rather than the first. */
export async function allOrMistakes<Value>(work: readonly Promise<Value>[]): Promise<Value[]> {
  const errors = (await Promise.allSettled(work)).flatMap((result) => ("reason" in result ? [result.reason] : []));
  if (errors.length === 0) return Promise.all(work);
  throw (
    errors.find((error) => !(error instanceof InputError)) ??
    new InputError([...new Set(errors.map(messageOf))].join("\n"))
  );
}
