/** The quietest 50 ms of the last 3 s: speech always dips in that time, and ambience does not. */
const BLOCKS_PER_WINDOW = 5;
const WINDOWS = 60;
/** At first the line is taken to be silent for this long, so that speech in the very first packet is found. */
const WINDOWS_OF_DOUBT = 16;
/** Babble spends most of its time above its quietest moment, though not by more than this. */
const MAX_OVER_LOWEST = 2;
const AMBIENT_BLOCKS = 50;

/** The running level of a line's background, from the levels of 10 ms blocks. */
export class NoiseFloor {
  level = 0;
  readonly #windows = new Float64Array(WINDOWS).fill(Infinity);
  #windowCount = 0;
  #trustedFrom = WINDOWS_OF_DOUBT;
  #squares = 0;
  #blocks = 0;
  /** The mean level outside sounds. */
  #ambient = 0;
  #ambientCount = 0;

  get ambient(): number {
    return this.#ambient;
  }

  /** The level or, until that is trusted, the mean outside sounds. */
  get presumed(): number {
    return this.#windowCount < this.#trustedFrom ? this.#ambient : this.level;
  }

  /** Whether the next block is the last that is judged against silence. */
  get aboutToTrust(): boolean {
    return this.#windowCount === this.#trustedFrom - 1 && this.#blocks === BLOCKS_PER_WINDOW - 1;
  }

  /** What has been heard so far may be speech or a tone, so the line is taken to be silent for the full 3 s. */
  distrust(): void {
    this.#trustedFrom = WINDOWS;
  }

  forgetAmbient(): void {
    this.#ambient = this.#ambientCount = 0;
  }

  learn(level: number, isBackground: boolean): void {
    if (isBackground) this.#ambient += (level - this.#ambient) / Math.min(++this.#ambientCount, AMBIENT_BLOCKS);
    this.#squares += level * level;
    if (++this.#blocks < BLOCKS_PER_WINDOW) return;
    this.#windows[this.#windowCount++ % WINDOWS] = Math.sqrt(this.#squares / BLOCKS_PER_WINDOW);
    this.#squares = this.#blocks = 0;
    if (this.#windowCount < this.#trustedFrom) return;
    let lowest = Infinity;
    for (let index = 0; index < WINDOWS && lowest > 0; index++) {
      const window = this.#windows[index] ?? Infinity;
      if (window < lowest) lowest = window;
    }
    this.level = Math.max(lowest, Math.min(this.#ambient, lowest * MAX_OVER_LOWEST));
  }
}
