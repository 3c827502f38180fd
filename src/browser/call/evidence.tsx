import { describe, describeSilence, playbackSpanOfWait } from "../../report/moments.js";
import { seconds } from "../format.js";
import { Icon } from "../parts/icon.js";
import type { Inspection } from "./inspection.js";

/** Reasons quote JSON, which has no spaces to break a line at. */
export const breakable = (text: string) =>
  text.split(/(?<=,)(?=["{])/).flatMap((part, index) => [<wbr key={index} />, part]);

/** A button for each of these events, which plays it. */
export function Evidence({ call, indexes }: { call: Inspection; indexes: number[] }) {
  return indexes.map((index) => {
    const event = call.record.events[index];
    if (!event) return null;
    const silence = call.silenceCitedBy(index);
    const play = () => (silence ? call.player.play(playbackSpanOfWait(silence)) : call.playEvent(index));
    return (
      <button key={index} type="button" class="cite" onClick={play}>
        {call.inText ? <span /> : <Icon name="play" />}
        <time>{silence ? seconds(silence.startMs) : call.places[index]}</time>
        <span>{silence ? describeSilence(silence, event) : describe(event)}</span>
      </button>
    );
  });
}
