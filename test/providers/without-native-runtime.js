/** Preload that makes onnxruntime-node impossible to import, as where it could not be installed. */
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier === "onnxruntime-node") throw new Error("not installed");
  return next(specifier, context);
}
