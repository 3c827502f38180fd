import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { downloadModels, modelsAreCached, openSpeech } from "#src/providers/speech/open";
import { parseSpec } from "#src/providers/speech/spec";
import { MOUNTS, smallDisk } from "../support/disk.js";
import { emptyCache, setEnv, tempFolder } from "./speech-setup.js";

const VOICE = { tts: ["local:acme/voices/ada.onnx"] };
/** Framed as an ONNX file is: a graph of 199,994 bytes, which is nonsense, and an operator set. */
const CONTENT = Buffer.concat([Buffer.from("3aba9a0c", "hex"), Buffer.alloc(199_994, "x"), Buffer.from("4200", "hex")]);
const CONFIG = Buffer.from("{}".padStart(200_000));
const PAGE = Buffer.from("<!DOCTYPE html><html><body>Sign in to the guest network</body></html>");

/** Serves a network and its settings under every name in acme/voices, as the Hugging Face Hub would. */
async function startHub(t) {
  const hub = { requests: 0, fault: undefined, folder: join(emptyCache(t), "models/acme/voices") };
  const server = createServer(({ url, method }, response) => {
    hub.requests++;
    const body = hub.fault === "page" ? PAGE : url.endsWith(".json") ? CONFIG : CONTENT;
    if (!url.startsWith("/acme/voices/resolve/main/")) {
      response.writeHead(404).end();
    } else if (method === "HEAD") {
      response.writeHead(200, { "content-length": body.length }).end();
    } else if (hub.fault === "dropped") response.write(body.subarray(0, 999), () => response.destroy());
    else response.end(hub.fault === "short" ? body.subarray(0, 999) : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  setEnv(t, { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` });
  return hub;
}

test("downloads a model once, reporting progress", async (t) => {
  const hub = await startHub(t);
  const reports = [];
  assert.equal(modelsAreCached(VOICE), false);
  await downloadModels({ ...VOICE, onProgress: (progress) => reports.push(progress) });
  assert.deepEqual(reports.at(-1), { model: "acme/voices/ada.onnx", receivedBytes: 400_000, totalBytes: 400_000 });
  assert.equal(modelsAreCached(VOICE), true);
  hub.requests = 0;
  await downloadModels(VOICE);
  assert.equal(hub.requests, 0);
});

test("simultaneous downloads leave whole files, and clear away a killed one's remains", async (t) => {
  const { folder } = await startHub(t);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "ada.onnx.1.part"), "half");
  utimesSync(join(folder, "ada.onnx.1.part"), 1, 1);
  await Promise.all([downloadModels(VOICE), downloadModels(VOICE), downloadModels(VOICE)]);
  assert.deepEqual(readdirSync(folder), ["ada.onnx", "ada.onnx.json"]);
  assert.deepEqual(readFileSync(join(folder, "ada.onnx")), CONTENT);
});

for (const fault of ["dropped", "short", "page"]) {
  test(`a ${fault} download leaves nothing and says what to do`, async (t) => {
    const hub = await startHub(t);
    hub.fault = fault;
    await assert.rejects(downloadModels(VOICE), { name: "HarnessError", message: /ada\.onnx.*try again.*HF_ENDPOINT/ });
    assert.deepEqual(readdirSync(hub.folder), []);
  });
}

test("a truncated file, or a web page in its place, is named and fetched again", async (t) => {
  const hub = await startHub(t);
  await downloadModels(VOICE);
  const warn = t.mock.method(process, "emitWarning", () => {});
  for (const [name, whole] of [
    ["ada.onnx", CONTENT],
    ["ada.onnx.json", CONFIG],
  ]) {
    const path = join(hub.folder, name);
    const cuts = [0, 1000, -2, -1].map((end) => whole.subarray(0, end));
    for (const damaged of [...cuts, PAGE, Buffer.alloc(whole.length)]) {
      writeFileSync(path, damaged);
      hub.requests = 0;
      await downloadModels(VOICE);
      assert.equal(warn.mock.calls.at(-1).arguments[0], `${path} is damaged, so it is fetched again`);
      assert.deepEqual([hub.requests, readFileSync(path).equals(whole)], [2, true]);
    }
  }
});

test("a full disk is named, and holds no part of a model", MOUNTS, async (t) => {
  await startHub(t);
  const { path } = smallDisk(t, "64k");
  process.env.DIALBENCH_CACHE_DIR = path;
  const folder = join(path, "models/acme/voices");
  await assert.rejects(downloadModels(VOICE), { message: `cannot write to ${folder}: no space left on device` });
  assert.deepEqual(readdirSync(folder), []);
});

test("a model that the hub lacks is named", async (t) => {
  await startHub(t);
  await assert.rejects(openSpeech({ tts: "local:nobody" }), /HTTP 404.*Check the name "en_US-nobody-medium"/);
});

test("a damaged model says which folder to delete", async (t) => {
  const { folder } = await startHub(t);
  const error = await openSpeech({ tts: VOICE.tts[0] }).catch((error) => error);
  assert.equal(error.name, "HarnessError");
  assert.ok(error.message.includes(`delete ${folder}`), error.message);
});

test("a bad spec is refused before anything is fetched", async (t) => {
  const hub = await startHub(t);
  setEnv(t, { OPENAI_API_KEY: "", ELEVENLABS_API_KEY: "key", ELEVENLABS_BASE_URL: "localhost:1" });
  for (const [kind, spec, message] of [
    ["tts", "polly", /unknown tts provider "polly"/],
    ["tts", "", /unknown tts provider/],
    ["stt", "openai", /set OPENAI_API_KEY/],
    ["stt", "openai:whisper-1:alloy", /too many parts/],
    ["tts", "elevenlabs", /ELEVENLABS_BASE_URL/],
    ["tts", "local:german-thorsten", /no local voice/],
    ["tts", "local:acme/../../x.onnx", /no local voice/],
    ["tts", "local:./absent", /does not exist/],
    ["tts", `local:${tempFolder(t)}`, /exactly one \.onnx/],
    ["stt", `local:${tempFolder(t)}`, /lacks onnx\/encoder_model/],
    ["stt", "local:john", /no local recogniser/],
  ]) {
    assert.throws(() => parseSpec(kind, spec), { name: "InputError", message });
    await assert.rejects(openSpeech({ meaning: true, [kind]: spec }), { name: "InputError" });
  }
  assert.equal(hub.requests, 0);
});

const script = (module, code) => [
  "--input-type=module",
  "-e",
  `import * as it from "${import.meta.resolve(module)}"; ${code}`,
];

test("with nothing asked for, nothing starts", () => {
  const code = "console.log(Object.keys(await it.openSpeech({})).join())";
  assert.equal(
    execFileSync(process.execPath, script("#src/providers/speech/open", code), { timeout: 25_000 }).toString(),
    "notices,close\n",
  );
});

test("away from a terminal, progress is a few plain lines on standard error", () => {
  const code = `const bar = it.downloadBar();
    for (let mb = 1; mb <= 64; mb++) bar.onProgress({ model: "ada", receivedBytes: mb * 1e6, totalBytes: 64e6 });
    bar.stop();`;
  const { stdout, stderr } = spawnSync(process.execPath, script("#src/providers/speech/progress", code), {
    encoding: "utf8",
  });
  assert.equal(stdout, "");
  assert.equal(stderr.trim(), "Downloading speech models 1/64 MB  ada\nDownloading speech models 64/64 MB  ada");
});
