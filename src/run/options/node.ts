/** The options of `serve` and `worker`. */
import { SETTINGS } from "./config.js";
import { DIAL_OPTIONS, MODEL_OPTIONS, RUN_OPTIONS } from "./dial.js";
import { bySchema, repeated, seconds, wholeNumber } from "./readers.js";
import { option, type Values } from "./table.js";

// Each run brings its own of these.
const { out: _out, threshold: _threshold, conditions: _conditions, yes: _yes, ...ofEveryRun } = DIAL_OPTIONS;

export const NODE_OPTIONS = {
  agent: option("target", "an agent file or a URI that runs may dial (repeatable)", repeated),
  pack: option("path", "a pack, folder or scenario that runs may use (repeatable; default: card-support)", repeated),
  slots: option("n", "the most calls that this process holds at once", wholeNumber(0, 10_000), 8),
  nodeUrl: option("url", "where the other processes reach this one", bySchema(SETTINGS.publicUrl)),
  nodeTimeout: option("seconds", "the silence after which they take it for lost", seconds(1), 30),
  redials: RUN_OPTIONS.redials,
  ...MODEL_OPTIONS,
  ...ofEveryRun,
  httpPort: option(
    "n",
    "the port to listen on (default: 8080, or a free one for a worker)",
    bySchema(SETTINGS.httpPort),
  ),
};

export type NodeOptions = Values<typeof NODE_OPTIONS>;
