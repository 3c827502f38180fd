import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as tokenizers from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-web";
import { type Model, TOKENIZER_FILES } from "./models.js";

export type Tensor = Onnx.Tensor;

// Variables, since the first is an optional package and the second is made by scripts/bundle-wasm-runtime.js.
const NATIVE_RUNTIME = "onnxruntime-node";
const WASM_RUNTIME = "./wasm/runtime.js";
const runtime: typeof Onnx = await import(NATIVE_RUNTIME).catch(() => import(WASM_RUNTIME));
runtime.env.wasm.numThreads = 1;
runtime.env.logLevel = "error";

export const { Tensor } = runtime;

/** The runtime keeps no memory between runs, since inputs vary in length. */
export async function openNetwork(
  { folder }: Model,
  file: string,
  edit = (network: Uint8Array) => network,
): Promise<Onnx.InferenceSession> {
  return runtime.InferenceSession.create(edit(await readFile(join(folder, file))), {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    enableCpuMemArena: false,
    enableMemPattern: false,
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: "0" }, inter_op: { allow_spinning: "0" } } },
  });
}

export function integers(values: readonly number[], shape = [1, values.length]): Tensor {
  return new Tensor("int64", BigInt64Array.from(values, BigInt), shape);
}

export function output(outputs: Onnx.InferenceSession.ReturnType, name: string): Tensor {
  const tensor = outputs[name];
  if (!tensor) throw new Error(`the model has no output named ${name}`);
  return tensor;
}

export async function readJson({ folder }: Model, file: string): Promise<object> {
  return JSON.parse(await readFile(join(folder, file), "utf8"));
}

/** The package's own declarations do not resolve under Node's module rules. */
interface Tokenizer {
  encode(text: string): { ids: number[] };
  decode(ids: number[], options: { skip_special_tokens: boolean }): string;
}

export async function openTokenizer(model: Model): Promise<Tokenizer> {
  const [vocabulary, config] = TOKENIZER_FILES;
  return new tokenizers.Tokenizer(await readJson(model, vocabulary), await readJson(model, config));
}
