import { useLayoutEffect, useState } from "preact/hooks";
import type { Interval } from "../record/intervals.js";

/** The recording and the playhead. Without a recording the playhead still moves to where it is sent. */
export class Player {
  atMs = 0;
  problem: string | undefined;
  readonly #audio: HTMLAudioElement | undefined;
  readonly #listeners = new Set<() => void>();
  /** Settles when the audio has its source. */
  #loaded: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  readonly #url: string | undefined;
  #untilMs = Infinity;
  #frame = 0;

  constructor(
    source: { url: string } | { problem: string },
    readonly lengthMs: number,
  ) {
    if ("problem" in source) {
      this.problem = source.problem;
      return;
    }
    this.#url = source.url;
    const audio = new Audio();
    this.#audio = audio;
    // A hidden tab gets `timeupdate` but no frames.
    for (const name of ["play", "pause", "timeupdate"]) this.#audio.addEventListener(name, this.#follow);
    const fail = () => {
      this.problem = "The recording was not found. A report plays it from the run folder, so move the two together.";
      this.#notify();
    };
    audio.addEventListener("error", fail);
    this.#loaded = seekable(source.url).then((url) => {
      audio.src = url;
      audio.currentTime = this.atMs / 1000;
    }, fail);
    document.body.append(audio);
  }

  get playing(): boolean {
    return this.#audio?.paused === false && !this.problem;
  }

  seek(atMs: number): void {
    this.atMs = Math.max(0, Math.min(this.lengthMs, atMs));
    this.#untilMs = Infinity;
    if (this.#audio) this.#audio.currentTime = this.atMs / 1000;
    this.#notify();
  }

  play({ startMs, endMs }: Interval): void {
    this.seek(startMs);
    this.#playUntil(endMs);
  }

  toggle(): void {
    if (this.playing) this.#audio?.pause();
    else this.#playUntil(Infinity);
  }

  setRate(rate: number): void {
    if (this.#audio) this.#audio.playbackRate = this.#audio.defaultPlaybackRate = rate;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#audio?.pause();
    this.#audio?.remove();
    this.#isClosed = true;
    this.#loaded.then(() => this.#audio?.src !== this.#url && URL.revokeObjectURL(this.#audio?.src ?? ""));
  }

  #playUntil(untilMs: number): void {
    this.#untilMs = untilMs;
    // It rejects when a pause overtakes it, and for a missing file, which the `error` event reports.
    this.#loaded.then(() => (this.#isClosed ? undefined : this.#audio?.play())).catch(() => {});
  }

  readonly #follow = (): void => {
    cancelAnimationFrame(this.#frame);
    if (this.#audio && this.playing) {
      this.atMs = this.#audio.currentTime * 1000;
      if (this.atMs >= this.#untilMs) this.#audio.pause();
      else this.#frame = requestAnimationFrame(this.#follow);
    }
    this.#notify();
  };

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}

/** A browser cannot seek in a file whose server sends no ranges, so a served one is fetched whole. */
async function seekable(url: string): Promise<string> {
  if (!new URL(url, location.href).protocol.startsWith("http")) return url;
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return URL.createObjectURL(await response.blob());
}

/** Draws the component again only when what `read` returns has changed, not on every frame. */
export function usePlayer<Value>(player: Player, read: () => Value): Value {
  const value = read();
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const check = () => read() !== value && redraw({});
    check();
    return player.subscribe(check);
  });
  return value;
}
