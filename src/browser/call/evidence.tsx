import { Icon } from "../parts/icon.js";
import type { Inspection } from "./inspection.js";
import { describe } from "./moments.js";

/** Reasons quote JSON, which has no spaces to break a line at. */
export const breakable = (text: string) =>
  text.split(/(?<=,)(?=["{])/).flatMap((part, index) => [<wbr key={index} />, part]);

/** A button for each of these events, which plays it. */
export function Evidence({ call, indexes }: { call: Inspection; indexes: number[] }) {
  return indexes.map((index) => {
    const event = call.record.events[index];
    return (
      event && (
        <button key={index} type="button" class="cite" onClick={() => call.playEvent(index)}>
          {call.inText ? <span /> : <Icon name="play" />}
          <time>{call.places[index]}</time>
          <span>{describe(event)}</span>
        </button>
      )
    );
  });
}
