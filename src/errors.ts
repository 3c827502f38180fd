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
