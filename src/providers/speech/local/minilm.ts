import type { Model } from "./models.js";
import { integers, openNetwork, openTokenizer, output } from "./onnx.js";

/** The length that the model was tuned for; later words are ignored. */
const MAX_TOKENS = 256;

export async function loadMiniLm(model: Model): Promise<(text: string) => Promise<Float32Array>> {
  const tokenizer = await openTokenizer(model);
  const network = await openNetwork(model, model.files[0]);

  // One text at a time: quantisation ranges span a batch, so a vector would depend on its neighbours.
  return async (text) => {
    const { ids } = tokenizer.encode(text);
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const outputs = await network.run({
      input_ids: integers(ids),
      attention_mask: integers(ids.map(() => 1)),
      token_type_ids: integers(ids.map(() => 0)),
    });
    const states = output(outputs, "last_hidden_state").data as Float32Array;
    const sum = new Float32Array(states.length / ids.length);
    for (let i = 0; i < states.length; i++) sum[i % sum.length] = (sum[i % sum.length] ?? 0) + (states[i] ?? 0);
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  };
}
