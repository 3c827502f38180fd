/** Loopback stand-ins for OpenAI's and ElevenLabs' speech APIs, strict about what the real ones refuse. */
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { durationMs } from "#media/codecs/pcm";
import { decodeWav } from "#media/codecs/wav";
import * as openai from "./openai-audio.payloads.js";

export const API_KEY = "sk-test-5f2a9c";
export const TRANSCRIPT = "Your card is frozen.";
export const TONE_HZ = 1000;
export const TONE_MS = 400;

const json = (status, body, headers) => ({ status, headers: { "content-type": "application/json", ...headers }, body });

/** A full-scale tone between stretches of silence, as raw samples. */
function speech(sampleRateHz) {
  const samples = new Int16Array(sampleRateHz);
  for (let i = 0; i < (TONE_MS * sampleRateHz) / 1000; i++) {
    samples[sampleRateHz / 4 + i] = 32000 * Math.sin((2 * Math.PI * TONE_HZ * i) / sampleRateHz);
  }
  return { status: 200, headers: { "content-type": "audio/pcm" }, body: Buffer.from(samples.buffer) };
}

const DIALECTS = {
  openai: {
    env: (url) => ({ OPENAI_API_KEY: API_KEY, OPENAI_BASE_URL: `${url}/v1` }),
    keyIn: (headers) => headers.authorization?.replace("Bearer ", ""),
    error: openai.error,
    answer({ path, fields }) {
      if (path === "/v1/audio/speech" && fields.response_format === "pcm") return speech(24_000);
      return path === "/v1/audio/transcriptions" ? json(200, openai.transcription(TRANSCRIPT)) : undefined;
    },
  },
  elevenlabs: {
    env: (url) => ({ ELEVENLABS_API_KEY: API_KEY, ELEVENLABS_BASE_URL: url }),
    keyIn: (headers) => headers["xi-api-key"],
    error: (message) => ({ detail: { status: "error", message } }),
    answer({ path, query }) {
      const [, rate] = /^pcm_(8000|16000|24000)$/.exec(query.get("output_format")) ?? [];
      if (/^\/v1\/text-to-speech\/[^/]+\/stream$/.test(path) && rate) return speech(Number(rate));
      const transcript = { language_code: "en", language_probability: 1, text: TRANSCRIPT, words: [] };
      return path === "/v1/speech-to-text" ? json(200, transcript) : undefined;
    },
  },
};

async function readRequest(incoming) {
  const { pathname: path, searchParams: query } = new URL(incoming.url, "http://127.0.0.1");
  const type = incoming.headers["content-type"];
  const body = new Response(await buffer(incoming), { headers: { "content-type": type } });
  const fields = type.startsWith("multipart/") ? Object.fromEntries(await body.formData()) : await body.json();
  const audio = fields.file && decodeWav(new Uint8Array(await fields.file.arrayBuffer()));
  return { path, query, fields, audio };
}

/**
 * Each request takes the next of `faults`: "hang", "stall" (half a body), "reset", `{ status, headers }`, or a promise
 * to wait for before answering. `env` points dialbench at the server.
 */
export async function startProvider(name) {
  const dialect = DIALECTS[name];
  const requests = [];
  const faults = [];

  function answer(request, key, fault) {
    if (key !== API_KEY) return json(401, dialect.error(`Incorrect API key provided: ${key}`));
    if (fault?.status) return json(fault.status, dialect.error("try again later"), fault.headers);
    if (request.audio && durationMs(request.audio) < 100) return json(400, dialect.error("audio_too_short"));
    return dialect.answer(request) ?? json(404, dialect.error("no such route or format"));
  }

  const server = createServer(async (incoming, response) => {
    const request = await readRequest(incoming);
    requests.push(request);
    const fault = await faults.shift();
    if (fault === "hang") return;
    if (fault === "reset") return void response.destroy();
    const { status, headers, body } = answer(request, dialect.keyIn(incoming.headers), fault);
    const bytes = Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
    response.writeHead(status, headers).write(bytes.subarray(0, 11));
    if (fault !== "stall") response.end(bytes.subarray(11));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: dialect.env(`http://127.0.0.1:${server.address().port}`),
    requests,
    faults,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
