import { messageOf } from "../input/errors.js";
import { agentWasMute } from "../record/ending.js";
import { type CallRecord, isInText } from "../record/record.js";
import { guessesToMend } from "../stats/guesses.js";
import { endedBy, isDated, lengthMsOf, placesOf } from "../stats/places.js";
import { packOf, type RunFile } from "../stats/run-file.js";
import { verdictOf } from "../stats/summary.js";
import { type AgainOptions, againOf } from "./again.js";
import { tableViews, withAuthors } from "./database-changes.js";
import type { SeededRows } from "./seeded-rows.js";
import type { CallView, Waveform } from "./views.js";

export interface Recording {
  /** Where the page finds the WAV file. */
  url: string;
  waveform: () => Waveform | Promise<Waveform>;
}

/** A damaged recording or a seed that no longer builds costs the page that panel, which then says why. */
export async function callView(
  whole: CallRecord,
  run: RunFile,
  { recording, seededRows, ...again }: { recording: Recording | undefined; seededRows: SeededRows } & AgainOptions,
): Promise<CallView> {
  const { database, ...record } = whole;
  const view: CallView = {
    record,
    verdict: verdictOf(whole),
    inText: isInText(whole),
    lengthMs: lengthMsOf(whole),
    isDated: isDated(whole),
    endedBy: endedBy(whole),
    isMute: agentWasMute(whole),
    places: placesOf(whole),
    guesses: guessesToMend(whole),
    scenario: run.scenarios.find(({ id }) => id === record.scenario?.id),
    audio: await audioOf(recording),
    again: await againOf(whole, run, again),
  };
  if (!database) return view;
  try {
    const tools = packOf(whole, run)?.tools ?? [];
    const tables = tableViews(database, record.startedAt, await seededRows.of(whole, run));
    return { ...view, database: { tables: tables.map((table) => withAuthors(table, record.events, tools)) } };
  } catch (error) {
    const problem = `The rows before the call could not be rebuilt: ${messageOf(error)}`;
    return { ...view, database: { tables: tableViews(database, record.startedAt), problem } };
  }
}

async function audioOf(recording: Recording | undefined): Promise<CallView["audio"]> {
  if (!recording) return { problem: "This call has no recording." };
  try {
    return { url: recording.url, waveform: await recording.waveform() };
  } catch (error) {
    return { problem: `The recording cannot be read: ${messageOf(error)}` };
  }
}
