/** The layout of a static report's data, which its writer and its pages share. */

export const DATA_FOLDER = "dialbench-data";

/** Each data file is a script that calls this global function with its JSON. */
export const DATA_CALLBACK = "dialbenchData";

export const dataFiles = {
  overview: [DATA_FOLDER, "overview.js"],
  run: (run: string) => [DATA_FOLDER, run, "run.js"],
  comparison: (baseline: string, candidate: string) => [DATA_FOLDER, candidate, `against-${baseline}.js`],
  call: (run: string, id: string) => [DATA_FOLDER, run, "calls", `${id}.js`],
};
