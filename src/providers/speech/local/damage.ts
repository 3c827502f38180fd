/** Tells a model's file from a part of one, or from an error page, without reading the weights. */
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import protobuf from "protobufjs/minimal.js";

const [VARINT, BYTES] = [0, 2];
/** Every ONNX model has both, and the second is written after the first. */
const [GRAPH, OPSET_IMPORT] = [7, 8];

/** False for a file that is missing, too. */
export function isWhole(path: string): boolean {
  try {
    return path.endsWith(".json") ? typeof JSON.parse(readFileSync(path, "utf8")) === "object" : isWholeOnnx(path);
  } catch {
    return false;
  }
}

/** The file is a few protobuf fields that each state their length, so the last must end where the file does. */
function isWholeOnnx(path: string): boolean {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const head = Buffer.alloc(16);
    const fields = new Set<number>();
    let at = 0;
    while (at < size) {
      const reader = protobuf.Reader.create(head.subarray(0, readSync(file, head, 0, head.length, at)));
      const tag = reader.uint32();
      if (tag < 8 || ![VARINT, BYTES].includes(tag & 7)) return false;
      const value = reader.uint32();
      at += reader.pos + ((tag & 7) === BYTES ? value : 0);
      fields.add(tag >>> 3);
    }
    return at === size && fields.has(GRAPH) && fields.has(OPSET_IMPORT);
  } finally {
    closeSync(file);
  }
}
