/** Test options that skip, saying why, when something outside Node is missing. In CI a missing one is an error. */
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** Takes `{ "what is needed": isPresent }` and returns options for `test` or `describe`. */
export function needs(requirements) {
  const missing = Object.keys(requirements).filter((name) => !requirements[name]);
  if (missing.length === 0) return {};
  const reason = `needs ${missing.join(", ")}`;
  if (process.env.DIALBENCH_TEST_ALL) throw new Error(`DIALBENCH_TEST_ALL is set, but a test ${reason}`);
  return { skip: reason };
}

export const programs = (...names) => Object.fromEntries(names.map((name) => [name, onPath(name)]));
