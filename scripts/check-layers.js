/** Checks that imports point one way, types included. Usage: check-layers.js [ROOT] */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

/** A folder of `src/` imports only from the rows below its own. */
const ROWS = [
  ["cli"],
  ["api", "server"],
  ["cluster"],
  ["run"],
  ["report", "import", "metrics"],
  ["store", "draft"],
  ["stats"],
  ["call", "webhook"],
  ["caller", "grade", "platforms"],
  ["line", "tools"],
  ["scenario", "database"],
  ["record"],
  ["language"],
  ["providers"],
  ["input"],
];

/** The folders that stand beside the rows, each with all that it may import. */
const BESIDE = {
  browser: [
    "src/report/causes.js",
    "src/report/findings.js",
    "src/report/moments.js",
    "src/report/comparison/wording.js",
    "src/record/findings.js",
    "src/report/data-files.js",
    "src/record/tool-failure.js",
  ],
  agent: ["src/line/", "src/providers/", "src/input/", "src/language/terms.js"],
};
/** Only the command line starts the reference agent. */
const FROM_BESIDE = { cli: "agent" };
const LIBRARIES = ["sip", "media", "linux"];
/** All that one library may import from another. */
const SYSTEM_CALLS = "linux/index.js";
const IMPORT = /(\bimport type [^;]*?)?(?:\bfrom |\bimport ?\(?)"(\.[^"]+)"/g;

const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

/** Why `file` may not import `target`, if it may not. */
function objection(file, target) {
  const [[root, folder], [targetRoot, targetFolder]] = [file.split("/"), target.split("/")];
  if (LIBRARIES.includes(root)) {
    return root === targetRoot || target === SYSTEM_CALLS ? undefined : `${root}/ stands alone`;
  }
  if (LIBRARIES.includes(targetRoot)) {
    return target === `${targetRoot}/index.js` ? undefined : `the way into ${targetRoot}/ is its index.ts`;
  }
  if (folder === targetFolder || FROM_BESIDE[folder] === targetFolder) return undefined;
  if (folder in BESIDE) {
    const allowed = BESIDE[folder];
    return allowed.some((path) => target.startsWith(path)) ? undefined : `${folder}/ may import ${allowed.join(", ")}`;
  }
  return rowOf(targetFolder) > rowOf(folder) ? undefined : `${targetFolder}/ is not below ${folder}/`;
}

function problemsIn(file, text) {
  const [root, folder] = file.split("/");
  if (root === "src" && rowOf(folder) < 0 && !(folder in BESIDE)) return [`${file}: lies in no layer`];
  return [...text.matchAll(IMPORT)].flatMap(([, onlyTypes, path]) => {
    // No folder imports the browser's code, so the types of what it draws close no circle.
    if (onlyTypes && folder === "browser") return [];
    const why = objection(file, posix.join(dirname(file), path));
    return why ? `${file} imports ${path}: ${why}` : [];
  });
}

const [project = "."] = process.argv.slice(2);
const files = ["src", ...LIBRARIES].flatMap((root) =>
  readdirSync(join(project, root), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${root}/${name}`),
);
const problems = files.flatMap((file) => problemsIn(file, readFileSync(join(project, file), "utf8")));
console.log(problems.length > 0 ? problems.join("\n") : `The imports of ${files.length} files point one way.`);
process.exitCode = problems.length > 0 ? 1 : 0;
