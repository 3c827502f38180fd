/**
 * Puts into dist/ the part of onnxruntime-web that runs under Node. The package is ten times that size, for browsers'
 * GPUs, so users are spared installing it.
 */
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const FOLDER = "dist/src/providers/speech/local/wasm";

// The runtime looks for the other two files beside itself. esbuild keeps its licence notice.
await build({
  entryPoints: ["onnxruntime-web"],
  outfile: join(FOLDER, "runtime.js"),
  bundle: true,
  platform: "node",
  format: "esm",
  logLevel: "warning",
});
for (const file of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
  await copyFile(fileURLToPath(import.meta.resolve(`onnxruntime-web/${file}`)), join(FOLDER, file));
}
