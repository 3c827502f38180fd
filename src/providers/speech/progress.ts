import { SingleBar } from "cli-progress";

/** The bytes count all the files of one download together. */
export interface DownloadProgress {
  /** The model being fetched now. */
  model: string;
  receivedBytes: number;
  totalBytes: number;
}

const PLAIN_LINE_INTERVAL_MS = 5000;

/** Shows nothing until a download starts, and finishes its line when that ends. */
export function downloadBar(): { onProgress: (progress: DownloadProgress) => void; stop: () => void } {
  const bar = new SingleBar({
    stream: process.stderr,
    format: `Downloading speech models ${process.stderr.isTTY ? "[{bar}] " : ""}{value}/{total} MB  {model}`,
    formatValue: (bytes) => (bytes / 1e6).toFixed(0),
    barsize: 20,
    // Otherwise the terminal's wrapping is switched off, and stays off after Ctrl-C.
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: PLAIN_LINE_INTERVAL_MS,
  });
  return {
    onProgress({ model, receivedBytes, totalBytes }) {
      if (bar.isActive) bar.update(receivedBytes, { model });
      else bar.start(totalBytes, receivedBytes, { model });
      if (receivedBytes >= totalBytes) bar.stop();
    },
    stop: () => bar.stop(),
  };
}
