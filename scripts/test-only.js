/** Runs the tests of some folders of test/. Usage: npm run test:only -- FOLDER... */
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";

const testsIn = (folder) =>
  readdirSync(join("test", folder))
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => join("test", folder, name));

const known = readdirSync("test", { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && testsIn(entry.name).length > 0)
  .map(({ name }) => name);
// A shell completes the name as test/grade/ or src/grade/.
const asked = [...new Set(process.argv.slice(2).map((path) => basename(path)))];
const unknown = asked.filter((folder) => !known.includes(folder));
if (asked.length === 0 || unknown.length > 0) {
  const problem = unknown.length > 0 ? `test/ has no folder of tests named ${unknown.join(" or ")}.` : "Name a folder.";
  console.error(`${problem}\nUsage: npm run test:only -- FOLDER...\nThe folders are ${known.join(", ")}.`);
  process.exit(2);
}

const args = ["run", "-s", "test:files", "--", ...asked.flatMap(testsIn)];
process.exitCode = (await execa("npm", args, { stdio: "inherit", reject: false })).exitCode ?? 1;
