import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { folderWith } from "../support/cli.js";

/** An unzipped copy of what the release wrote, removed after the test `t`. */
export function releasedCopy(t) {
  const cwd = folderWith(t);
  cpSync(new URL("46b113e", import.meta.url), cwd, { recursive: true });
  const bytes = (path) => readFileSync(join(cwd, path));
  for (const path of readdirSync(cwd, { recursive: true }).filter((name) => name.endsWith(".gz"))) {
    writeFileSync(join(cwd, path.slice(0, -".gz".length)), gunzipSync(bytes(path)));
    rmSync(join(cwd, path));
  }
  return { cwd, bytes, text: (path) => String(bytes(path)), json: (path) => JSON.parse(bytes(path)) };
}

/** Today's answer may have more fields than the release's, but none may be missing or different. */
export function assertKeeps(today, released, place = "answer") {
  if (released === null || typeof released !== "object") return assert.equal(today, released, place);
  assert.ok(today && typeof today === "object", `${place} is missing`);
  if (Array.isArray(released)) assert.equal(today.length, released.length, `${place}.length`);
  for (const [key, value] of Object.entries(released)) assertKeeps(today[key], value, `${place}.${key}`);
}
