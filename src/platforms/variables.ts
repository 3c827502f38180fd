/** The variables that an agent's command may name. No shell is involved: a value is never split or read again. */

/** Set anew for each call. */
export const CALL_VARIABLES = ["PORT", "DATABASE_URL", "ENGINE_URL", "SIMULATION_ID", "DIALBENCH_CALL_URL"];

const VARIABLE = new RegExp(String.raw`\$\{(\w+)\}|\$(${CALL_VARIABLES.join("|")})\b`, "g");

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].map(([, braced, bare]) => braced ?? bare ?? "");
}

export function fillVariables(text: string, lookUp: (name: string) => string): string {
  return text.replace(VARIABLE, (_, braced?: string, bare?: string) => lookUp(braced ?? bare ?? ""));
}
