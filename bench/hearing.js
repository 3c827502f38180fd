/**
 * How well speech is heard under a background and over an echo. It runs in virtual time, so any machine gives the same.
 * Usage: npm run bench:hearing -- [--speakers held-back|developed] [--clips N] [--calls N] [--share FOLDER]
 * Needs ffmpeg and the Debian packages that docs/hearing.md names. `--share` is where they are, if not /usr/share.
 */
import { parseArgs } from "node:util";
import { describeHarm, echoingCall, harmTo, LINES } from "./hearing/echoes.js";
import { backgrounds, describeErrors, onsetError } from "./hearing/onsets.js";
import { clipsOf, SPEAKERS } from "./hearing/speakers.js";

const { values: options } = parseArgs({
  options: {
    speakers: { type: "string", default: "held-back" },
    clips: { type: "string", default: "60" },
    calls: { type: "string", default: "100" },
    share: { type: "string" },
  },
});

function fail(message) {
  console.error(message);
  process.exit(2);
}

if (!/^[1-9]\d*$/.test(options.clips) || !/^[1-9]\d*$/.test(options.calls))
  fail("--clips and --calls take whole numbers");
const names = SPEAKERS[options.speakers] ?? fail(`--speakers takes ${Object.keys(SPEAKERS).join(" or ")}`);
const speakers = names
  .map((name) => clipsOf(name, Number(options.clips), options.share))
  .filter((clips) => clips.length > 0);
const clips = speakers.flat();
const loops = await backgrounds();
const tableOf = (rows, describe) =>
  Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, describe(row)]));

console.log(`Error of the start of speech in ms, for ${speakers.length} speakers, with the background at 15 dB SNR`);
console.table(tableOf(loops, (loop) => describeErrors(clips.map((clip, index) => onsetError(clip, index, loop)))));

console.log("Replies that start where they do on a line without echo");
const harmOn = (line, index) => harmTo(echoingCall(line, index, speakers, loops.ambience), line, index);
console.table(
  tableOf(LINES, (line) => describeHarm(Array.from({ length: options.calls }, (_, index) => harmOn(line, index)))),
);
