import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeWav, encodeWav, type Pcm } from "../../../media/index.js";
import { HarnessError, InputError, messageOf } from "../../input/errors.js";
import { writeWhole, writingTo } from "../../input/write-file.js";
import { cacheFolder } from "./cache.js";
import { unlessAborted } from "./queue.js";
import { readAloud } from "./read-aloud.js";
import { shortenPauses } from "./sound.js";
import type { SpeechRequest, Synthesiser } from "./types.js";

/** OpenAI's limit, kept for all so that a scenario works with any voice. */
const MAX_CHARACTERS = 4096;
/** Raise this when the same words would come out differently, so that older lines are not reused. */
const CACHE_VERSION = 2;

/** A provider's part of synthesis: trimmed and levelled audio for text that is ready to be read. */
export interface Voice {
  id: string;
  /** Tells apart voices of one name, such as those of two servers. */
  source: string;
  /** Numbers and symbols are written out only for such a voice. Any other reads them by itself. */
  speaksEnglish: boolean;
  speak(text: string, sampleRateHz: number, request: SpeechRequest): Promise<Pcm>;
}

/** A line being made, and the requests that wait for it. */
interface Line {
  audio: Promise<Pcm>;
  waiting: SpeechRequest[];
  abandon: AbortController;
}

/** Reads text out through a voice, making each line only once. */
export class CachingSynthesiser implements Synthesiser {
  readonly id: string;
  readonly #folder = join(cacheFolder(), "lines");
  readonly #underWay = new Map<string, Line>();
  #warned = false;

  constructor(private readonly voice: Voice) {
    this.id = voice.id;
  }

  async synthesise(text: string, sampleRateHz: number, request: SpeechRequest = {}): Promise<Pcm> {
    request.signal?.throwIfAborted();
    checkSpeakable(text);
    const words = this.voice.speaksEnglish ? readAloud(text) : text.trim();
    const key = JSON.stringify([CACHE_VERSION, this.id, this.voice.source, words, sampleRateHz, request.speed]);
    const line = this.#underWay.get(key) ?? this.#begin(key, words, sampleRateHz, request.speed);
    line.waiting.push(request);
    try {
      const { samples } = await unlessAborted(line.audio, request.signal);
      return { samples: samples.slice(), sampleRateHz };
    } finally {
      line.waiting.splice(line.waiting.indexOf(request), 1);
      if (line.waiting.length === 0) {
        this.#underWay.delete(key);
        line.abandon.abort();
      }
    }
  }

  #begin(key: string, words: string, sampleRateHz: number, speed: number | undefined): Line {
    const waiting: SpeechRequest[] = [];
    const abandon = new AbortController();
    const shared: SpeechRequest = {
      signal: abandon.signal,
      speed,
      get background() {
        return waiting.every((request) => request.background);
      },
    };
    const path = join(this.#folder, `${createHash("sha256").update(key).digest("hex")}.wav`);
    // A line that is missing or damaged is made afresh.
    const audio = readFile(path)
      .then(decodeWav)
      .catch(() => this.#make(path, words, sampleRateHz, shared));
    const line = { audio, waiting, abandon };
    this.#underWay.set(key, line);
    return line;
  }

  async #make(path: string, words: string, sampleRateHz: number, request: SpeechRequest): Promise<Pcm> {
    const audio = shortenPauses(await this.voice.speak(words, sampleRateHz, request));
    if (audio.samples.length === 0) throw new HarnessError(`${this.id} made no sound for "${words}"`);
    await writingTo(this.#folder, () => writeWhole(path, encodeWav([audio.samples], sampleRateHz))).catch((error) => {
      // A full or read-only cache costs time, but should not end a call.
      if (!this.#warned) process.emitWarning(`synthesised lines are not being cached: ${messageOf(error)}`);
      this.#warned = true;
    });
    return audio;
  }
}

function checkSpeakable(text: string): void {
  if (text.length > MAX_CHARACTERS) {
    throw new InputError(`a line of ${text.length} characters is too long to speak: the limit is ${MAX_CHARACTERS}`);
  }
  if (!/[\p{L}\p{N}]/u.test(text)) throw new InputError(`the line ${JSON.stringify(text)} has no words to speak`);
}
