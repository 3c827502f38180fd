/** Loopback stand-ins for OpenAI's and ElevenLabs' speech APIs, strict about what the real ones refuse. */
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { durationMs } from "#media/codecs/pcm";
import { decodeWav } from "#media/codecs/wav";
import * as elevenlabs from "./elevenlabs-speech.payloads.js";
import * as openai from "./openai.payloads.js";

export const API_KEY = "sk-test-5f2a9c";
export const TRANSCRIPT = "Your card is frozen.";
export const TONE_HZ = 1000;
export const TONE_MS = 400;

const json = (status, body, headers) => ({ status, headers: { "content-type": "application/json", ...headers }, body });
const audio = (body) => ({ status: 200, headers: { "content-type": "audio/pcm" }, body });
const unknownIn = (fields, known) => Object.keys(fields).find((name) => !known.includes(name));

/** A full-scale tone between stretches of silence, as raw samples. */
function tone(_text, sampleRateHz) {
  const samples = new Int16Array(sampleRateHz);
  for (let i = 0; i < (TONE_MS * sampleRateHz) / 1000; i++) {
    samples[sampleRateHz / 4 + i] = 32000 * Math.sin((2 * Math.PI * TONE_HZ * i) / sampleRateHz);
  }
  return Buffer.from(samples.buffer);
}

const DIALECTS = {
  openai: {
    env: (url) => ({ OPENAI_API_KEY: API_KEY, OPENAI_BASE_URL: `${url}/v1` }),
    keyIn: (headers) => headers.authorization?.replace("Bearer ", ""),
    error: openai.error,
    answer(request, { retired, speak, hear }) {
      const { path, fields } = request;
      const kind = { "/v1/audio/speech": "speech", "/v1/audio/transcriptions": "transcription" }[path];
      if (!kind) return undefined;
      if (retired.includes(fields.model)) {
        return json(404, openai.error(`The model ${fields.model} does not exist`, "model_not_found"));
      }
      const unknown = unknownIn(fields, openai.FIELDS[kind]);
      const wrongHint = fields.model === "gpt-transcribe" ? "language" : "languages[]";
      if (unknown || wrongHint in fields) return json(400, openai.error(`Unknown parameter: ${unknown ?? wrongHint}`));
      if (kind === "transcription") return json(200, openai.transcription(hear(request)));
      return fields.response_format === "pcm" ? audio(speak(fields.input, 24_000)) : undefined;
    },
  },
  elevenlabs: {
    env: (url) => ({ ELEVENLABS_API_KEY: API_KEY, ELEVENLABS_BASE_URL: url }),
    keyIn: (headers) => headers["xi-api-key"],
    error: elevenlabs.error,
    answer(request, { retired, voices, speak, hear }) {
      const { path, query, fields } = request;
      if (path === "/v2/voices") return json(200, elevenlabs.voices(voices));
      const [, voice] = /^\/v1\/text-to-speech\/([^/]+)\/stream$/.exec(path) ?? [];
      const unknown = unknownIn(
        fields,
        voice ? elevenlabs.SPEECH_FIELDS : Object.keys(elevenlabs.TRANSCRIPTION_FIELDS),
      );
      if (unknown) return json(422, elevenlabs.error(`unknown field ${unknown}`));
      if (retired.includes(fields.model_id)) return json(400, elevenlabs.error("No such model", "model_not_found"));
      if (path === "/v1/speech-to-text")
        return json(200, elevenlabs.transcription(hear(request), fields.language_code));
      if (retired.includes(voice)) return json(404, elevenlabs.error("No such voice", "voice_not_found"));
      const { speed = 1 } = fields.voice_settings ?? {};
      if (speed < 0.7 || speed > 1.2) return json(400, elevenlabs.error("Invalid speed", "invalid_voice_settings"));
      const rateHz = elevenlabs.RATES_HZ[query.get("output_format")];
      return voice && rateHz ? audio(speak(fields.text, rateHz)) : undefined;
    },
  },
};

async function readRequest(incoming) {
  const { pathname: path, searchParams: query } = new URL(incoming.url, "http://127.0.0.1");
  const type = incoming.headers["content-type"];
  if (!type) return { path, query, fields: {} };
  const body = new Response(await buffer(incoming), { headers: { "content-type": type } });
  const fields = type.startsWith("multipart/") ? Object.fromEntries(await body.formData()) : await body.json();
  const audio = fields.file && decodeWav(new Uint8Array(await fields.file.arrayBuffer()));
  return { path, query, fields, audio };
}

/** A Realtime session, as far as reading a line goes. Its request has the fields of the speech route's. */
function serveRealtime(socket, { url }, { requests, faults, retired, speak }) {
  const { pathname: path, searchParams: query } = new URL(url, "http://127.0.0.1");
  const send = (event) => socket.send(JSON.stringify(event));
  const refuse = (message) => send(openai.realtime.error(message));
  let output = {};
  socket.on("message", (data) => {
    const { session, response } = JSON.parse(data);
    const unknown = unknownIn(session ?? response, openai.FIELDS[session ? "session" : "response"]);
    if (unknown) return refuse(`Unknown parameter: ${unknown}`);
    if (session) {
      output = session.audio.output;
      return retired.includes(output.voice) ? refuse("Invalid voice") : send(openai.realtime.sessionUpdated());
    }
    const input = response.input[0].content[0].text;
    requests.push({ path, fields: { model: query.get("model"), ...output, ...response, input } });
    const fault = faults.shift();
    if (fault === "hang") return;
    if (fault === "reset") return socket.terminate();
    const bytes = speak(input, output.format.rate);
    send(openai.realtime.responseCreated());
    for (const part of [bytes.subarray(0, 11), bytes.subarray(11)])
      send(openai.realtime.audio(part.toString("base64")));
    send(openai.realtime.transcript(fault?.says ?? input));
    if (fault !== "stall") send(openai.realtime.done());
  });
}

/**
 * Each request takes the next of `faults`: "hang", "stall" (half a body), "reset", `{ status, headers }`, a promise
 * to wait for before answering, or over Realtime `{ says }`. `env` points dialbench at the server.
 *
 * The settings: `retired`, the models and voices that are gone; `voices`, the account's own; `speak(text, rateHz)`,
 * which gives raw samples; and `hear(request)`, which gives a transcript.
 */
export async function startProvider(name, settings = {}) {
  const dialect = DIALECTS[name];
  const [requests, faults] = [[], []];
  const state = { retired: [], voices: [], speak: tone, hear: () => TRANSCRIPT, ...settings, requests, faults };

  function answer(request, key, fault) {
    if (key !== API_KEY) return json(401, dialect.error(`Incorrect API key provided: ${key}`));
    if (fault?.status) return json(fault.status, dialect.error("try again later"), fault.headers);
    if (request.audio && durationMs(request.audio) < 100) return json(400, dialect.error("audio_too_short"));
    return dialect.answer(request, state) ?? json(404, dialect.error("no such route or format"));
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
  const verifyClient = ({ req }) => dialect.keyIn(req.headers) === API_KEY;
  const sockets = new WebSocketServer({ server, path: "/v1/realtime", verifyClient });
  sockets.on("connection", (socket, request) => serveRealtime(socket, request, state));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: dialect.env(`http://127.0.0.1:${server.address().port}`),
    requests,
    faults,
    close() {
      server.close();
      server.closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
