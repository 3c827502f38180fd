import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { HarnessError } from "../../../input/errors.js";
import { writeWhole, writingTo } from "../../../input/write-file.js";
import { causeOf } from "../../cause.js";
import { removeAbandonedWrites } from "../cache.js";
import type { DownloadProgress } from "../progress.js";
import { isWhole } from "./damage.js";
import { type Model, missingFiles } from "./models.js";

const STALL_TIMEOUT_MS = 60_000;

interface Source {
  model: Model;
  url: string;
  path: string;
}

/**
 * Fetches what the cache lacks. Progress covers all the files together.
 * Plain requests, since the Hub's JavaScript client refuses mirrors that send no ETag with a byte range.
 */
export async function download(models: Model[], onProgress?: (progress: DownloadProgress) => void): Promise<void> {
  const wanted = models.flatMap(sourcesOf);
  for (const { path } of wanted)
    if (existsSync(path)) process.emitWarning(`${path} is damaged, so it is fetched again`);
  const stop = new AbortController();
  const watchdog = setTimeout(() => stop.abort(new Error("the server stopped sending")), STALL_TIMEOUT_MS);
  try {
    const sources = await Promise.all(
      wanted.map(async (source) => ({
        ...source,
        size: await sizeOf(source, stop.signal).catch((error) => fail(source, error)),
      })),
    );
    const totalBytes = sources.reduce((sum, { size }) => sum + size, 0);
    let receivedBytes = 0;
    for (const source of sources) {
      await removeAbandonedWrites(dirname(source.path));
      const chunks = chunksOf(source, stop.signal, (bytes) => {
        watchdog.refresh();
        receivedBytes += bytes;
        onProgress?.({ model: source.model.name, receivedBytes, totalBytes });
      });
      await writingTo(source.model.folder, () => writeWhole(source.path, chunks)).catch((error) => fail(source, error));
      if (!isWhole(source.path)) {
        await rm(source.path, { force: true });
        fail(source, new Error("the server sent something else, such as an error page"));
      }
    }
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

function sourcesOf(model: Model): Source[] {
  const hubUrl = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  return missingFiles(model).map((file) => ({
    model,
    url: `${hubUrl}/${model.repo}/resolve/main/${file}`,
    path: join(model.folder, file),
  }));
}

async function request({ model, url }: Source, method: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { method, signal, headers: { "accept-encoding": "identity" } });
  if ([401, 403, 404].includes(response.status)) {
    throw new HarnessError(
      `could not download ${url}: no such public file (HTTP ${response.status}). Check the name "${model.name}".`,
    );
  }
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

async function sizeOf(source: Source, signal: AbortSignal): Promise<number> {
  const size = Number((await request(source, "HEAD", signal)).headers.get("content-length"));
  if (!size) throw new Error("the server gave no file size");
  return size;
}

async function* chunksOf(
  source: Source & { size: number },
  signal: AbortSignal,
  onBytes: (bytes: number) => void,
): AsyncIterable<Uint8Array> {
  let length = 0;
  for await (const chunk of (await request(source, "GET", signal)).body ?? []) {
    length += chunk.length;
    onBytes(chunk.length);
    yield chunk;
  }
  if (length !== source.size) throw new Error(`received ${length} of ${source.size} bytes`);
}

function fail({ url }: Source, error: unknown): never {
  if (error instanceof HarnessError) throw error;
  throw new HarnessError(
    `could not download ${url}: ${causeOf(error)}. Check the network, ` +
      "then try again; or set HF_ENDPOINT to a mirror, or DIALBENCH_CACHE_DIR to a folder that has the models.",
  );
}
