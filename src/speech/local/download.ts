import { dirname, join } from "node:path";
import { downloadFile, HubApiError } from "@huggingface/hub";
import { HarnessError } from "../../errors.js";
import { removeAbandonedWrites, writeAtomically } from "../cache.js";
import { causeOf } from "../cause.js";
import type { DownloadProgress } from "../progress.js";
import { type Model, missingFiles } from "./models.js";

const STALL_TIMEOUT_MS = 60_000;

interface Wanted {
  model: Model;
  repo: string;
  file: string;
}

/** Fetches what the cache lacks. Progress covers all the files together. */
export async function download(models: Model[], onProgress?: (progress: DownloadProgress) => void): Promise<void> {
  const wanted = models.flatMap((model) => {
    const { repo } = model;
    return repo ? missingFiles(model).map((file) => ({ model, repo, file })) : [];
  });
  const hubUrl = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const stop = new AbortController();
  const watchdog = setTimeout(() => stop.abort(new Error("the server stopped sending")), STALL_TIMEOUT_MS);
  const hub: Hub = { hubUrl, xet: false, fetch: (url, init) => fetch(url, { ...init, signal: stop.signal }) };
  try {
    const sources = await Promise.all(wanted.map(async (item) => ({ item, blob: await locate(item, hub) })));
    const totalBytes = sources.reduce((sum, { blob }) => sum + blob.size, 0);
    let receivedBytes = 0;
    for (const { item, blob } of sources) {
      const path = join(item.model.folder, item.file);
      const chunks = checkedChunks(blob, (bytes) => {
        watchdog.refresh();
        receivedBytes += bytes;
        onProgress?.({ model: item.model.name, receivedBytes, totalBytes });
      });
      await writeAtomically(path, chunks).catch((error) => fail(item, hub, error));
      await removeAbandonedWrites(dirname(path));
    }
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

interface Hub {
  hubUrl: string;
  xet: false;
  fetch: typeof fetch;
}

async function locate(item: Wanted, hub: Hub): Promise<Blob> {
  const blob = await downloadFile({ ...hub, repo: item.repo, path: item.file }).catch((error) =>
    fail(item, hub, error),
  );
  return blob ?? fail(item, hub, new HubApiError(hub.hubUrl, 404));
}

async function* checkedChunks(blob: Blob, onBytes: (bytes: number) => void): AsyncIterable<Uint8Array> {
  let length = 0;
  for await (const chunk of blob.stream()) {
    length += chunk.length;
    onBytes(chunk.length);
    yield chunk;
  }
  if (length !== blob.size) throw new Error(`received ${length} of ${blob.size} bytes`);
}

function fail({ model, repo, file }: Wanted, { hubUrl }: Hub, error: unknown): never {
  const advice =
    error instanceof HubApiError && [401, 403, 404].includes(error.statusCode)
      ? `no such public file (HTTP ${error.statusCode}). Check the name "${model.name}"`
      : `${causeOf(error)}. Check the network and that ${model.folder} can be written, then try again; ` +
        "or set HF_ENDPOINT to a mirror, or DIALBENCH_CACHE_DIR to a folder that has the models";
  throw new HarnessError(`could not download ${repo}/${file} from ${hubUrl}: ${advice}.`);
}
