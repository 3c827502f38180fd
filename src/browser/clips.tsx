/** Plays a moment of a call from a page that is not the call's own. */
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Interval } from "../record/intervals.js";
import { Icon } from "./parts/icon.js";
import { Player } from "./player.js";

/** Gives an address at which a call's recording plays, or rejects with why there is none. */
export const Recordings = createContext<(run: string, call: string) => Promise<string>>(() =>
  Promise.reject(new Error("This page has no recordings.")),
);

/** Only one clip plays at a time. */
let stopLatest = () => {};

export function ClipButton({ run, call, span, label }: { run: string; call: string; span: Interval; label: string }) {
  const recordingOf = useContext(Recordings);
  const [state, setState] = useState<{ playing?: boolean; problem?: string | undefined }>({});
  const stop = useRef(() => {});
  useEffect(() => () => stop.current(), []);

  const play = async () => {
    const stopping = new AbortController();
    const end = (problem?: string) => {
      if (!stopping.signal.aborted) setState({ problem });
      stopping.abort();
    };
    stopLatest();
    stopLatest = stop.current = () => end();
    setState({ playing: true });
    const url = await recordingOf(run, call).catch((error: Error) => end(error.message));
    if (!url) return;
    if (stopping.signal.aborted) return URL.revokeObjectURL(url);
    const player = new Player({ url }, Infinity);
    stopping.signal.addEventListener("abort", () => {
      player.close();
      URL.revokeObjectURL(url);
    });
    player.play(span);
    player.subscribe(() => player.playing || end(player.problem));
  };

  return (
    <>
      <button
        type="button"
        class="control clip"
        aria-label={`Play ${label}`}
        aria-pressed={Boolean(state.playing)}
        onClick={() => (state.playing ? stop.current() : play())}
      >
        <Icon name={state.playing ? "pause" : "play"} />
      </button>
      {state.problem && (
        <span class="clip-problem" role="status">
          {state.problem}
        </span>
      )}
    </>
  );
}
