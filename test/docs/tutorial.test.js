/** Follows the tutorial as a reader would: runs its commands, writes its files, and makes its edits. */
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { marked } from "marked";
import { UNHURRIED } from "../support/calls.js";
import { dialbench, folderWith } from "../support/cli.js";
import { models } from "../support/models.js";
import { needs } from "../support/needs.js";

const python = process.env.DIALBENCH_TEST_PIPECAT;
const pipecat = { "DIALBENCH_TEST_PIPECAT, the Python of a venv with examples/pipecat/requirements.txt": python };
const inCheckout = (path) => new URL(`../../${path}`, import.meta.url);
/** A busy machine must not let the caller hang up before the agent can. */
const PATIENT = [...UNHURRIED, "--end-of-turn", "3", "--late-events", "0"];

/** A line that begins with `-` is replaced by the next, and other added lines go below the line before them. */
function edit(folder, diff) {
  const [heading, ...lines] = diff.split("\n");
  const path = join(folder, heading.slice("--- ".length));
  const text = readFileSync(path, "utf8").split("\n");
  let at;
  for (const [mark, line] of lines.map((each) => [each[0], each.slice(1)])) {
    at = mark === "+" ? at + 1 : text.indexOf(line);
    assert.notEqual(at, -1, `${path} has no line "${line}"`);
    if (mark === "+") text.splice(at, 0, line);
    if (mark === "-") text.splice(at--, 1);
  }
  writeFileSync(path, text.join("\n"));
}

test("the tutorial goes as it says", needs({ ...pipecat, ...models }), async (t) => {
  const examples = folderWith(t);
  for (const name of ["tutorial", "pipecat"]) {
    cpSync(inCheckout(`examples/${name}`), join(examples, name), { recursive: true });
  }
  const cwd = join(examples, "tutorial");
  // `.ci/run` has done what the block marked `install` does.
  symlinkSync(dirname(dirname(python)), join(cwd, ".venv"));

  const blocks = marked
    .lexer(readFileSync(inCheckout("docs/tutorial.md"), "utf8"))
    .filter(({ type }) => type === "code");
  const runs = [];
  let printed;
  for (const { lang, text } of blocks) {
    if (lang === "yaml") writeFileSync(join(cwd, /^# (\S+)/.exec(text)[1]), text);
    if (lang === "diff") edit(cwd, text);
    if (lang === "text") for (const line of text.split("\n")) assert.ok(printed.includes(line), `${line}\n${printed}`);
    if (lang !== "sh") continue;
    printed = "";
    for (const line of text.split("\n")) {
      const args = /^npx dialbench (.*)/.exec(line)[1].split(" ");
      const { code, stdout, stderr } = await dialbench(t, args[0] === "run" ? [...args, ...PATIENT] : args, { cwd });
      printed += stdout + stderr;
      if (args[0] === "run") runs.push(code);
      else assert.equal(code, 0, printed);
    }
  }
  assert.deepEqual(runs, [1, 0, 1, 0]);
});
