/**
 * Moonshine's quantised decoder turns its largest matrix back into floats for every token, which is more than half
 * the cost of recognition. This edits the network as it loads, so that the matrix is multiplied as it is stored.
 */
import protobuf from "protobufjs";

/** The fields of onnx.proto that are read here. All others pass through untouched. */
const ModelProto = protobuf
  .parse(`syntax = "proto2";
    message Model { optional Graph graph = 7; repeated OperatorSet operatorSets = 8; }
    message OperatorSet { optional string domain = 1; optional int64 version = 2; }
    message Graph { repeated Node nodes = 1; }
    message Attribute { optional Graph branch = 6; }
    message Node {
      repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
      repeated Attribute attributes = 5; optional string domain = 7;
    }`)
  .root.lookupType("Model");
const RUNTIME_DOMAIN = "com.microsoft";

interface Graph {
  nodes: { inputs: string[]; outputs: string[]; operator: string; domain: string; attributes: { branch?: Graph }[] }[];
}
type Model = protobuf.Message & { graph: Graph; operatorSets: { domain: string; version: number }[] };

export function withIntegerWeights(network: Uint8Array): Uint8Array {
  const reader = protobuf.Reader.create(network);
  reader.discardUnknown = false;
  const model = ModelProto.decode(reader) as Model;
  multiplyAsStored(model.graph);
  if (!model.operatorSets.some(({ domain }) => domain === RUNTIME_DOMAIN)) {
    model.operatorSets.push({ domain: RUNTIME_DOMAIN, version: 1 });
  }
  return ModelProto.encode(model).finish();
}

function multiplyAsStored(graph: Graph): void {
  for (const node of graph.nodes) {
    for (const { branch } of node.attributes) if (branch) multiplyAsStored(branch);
    if (node.operator !== "MatMul") continue;
    const [values = "", weights = ""] = node.inputs;
    const toFloats = graph.nodes.find(({ outputs }) => outputs.includes(weights));
    // With an attribute, its scales may run along another axis than the multiplication expects.
    if (toFloats?.operator !== "DequantizeLinear" || toFloats.attributes.length > 0) continue;
    Object.assign(node, {
      operator: "DynamicQuantizeMatMul",
      domain: RUNTIME_DOMAIN,
      inputs: [values, ...toFloats.inputs],
    });
    const isStillUsed = graph.nodes.some(({ inputs }) => inputs.includes(weights));
    if (!isStillUsed) graph.nodes = graph.nodes.filter((other) => other !== toFloats);
  }
}
