import { durationMs, type Pcm, resample } from "../../../../media/index.js";
import { withIntegerWeights } from "./integer-weights.js";
import { MOONSHINE_FILES, type Model } from "./models.js";
import { integers, openNetwork, openTokenizer, output, readJson, Tensor } from "./onnx.js";

const SAMPLE_RATE_HZ = 16_000;
/** Without silence around it, the model drops the words at the edges. */
const PADDING_SAMPLES = 0.3 * SAMPLE_RATE_HZ;
/** Room for fast speech and for digits, which take a token each; it also ends a decoder that loops. */
const TOKENS_PER_SECOND = 8;
const SPARE_TOKENS = 8;

interface Config {
  decoder_start_token_id: number;
  eos_token_id: number;
  decoder_num_key_value_heads: number;
  decoder_num_attention_heads: number;
  hidden_size: number;
}

export async function loadMoonshine(model: Model): Promise<(audio: Pcm) => Promise<string>> {
  const [encoderFile, decoderFile, configFile] = MOONSHINE_FILES;
  const config = (await readJson(model, configFile)) as Config;
  const tokenizer = await openTokenizer(model);
  const encoder = await openNetwork(model, encoderFile);
  const decoder = await openNetwork(model, decoderFile, withIntegerWeights);
  const pastNames = decoder.inputNames.filter((name) => name.startsWith("past_key_values."));
  const headSize = config.hidden_size / config.decoder_num_attention_heads;
  const noPast = new Tensor("float32", [], [1, config.decoder_num_key_value_heads, 0, headSize]);

  async function decode(encoded: Tensor, maxTokens: number): Promise<number[]> {
    const past: Record<string, Tensor> = Object.fromEntries(pastNames.map((name) => [name, noPast]));
    const tokens: number[] = [];
    while (tokens.length < maxTokens) {
      const first = tokens.length === 0;
      const outputs = await decoder.run({
        ...past,
        input_ids: integers([tokens.at(-1) ?? config.decoder_start_token_id]),
        encoder_hidden_states: encoded,
        use_cache_branch: new Tensor("bool", [!first]),
      });
      const logits = output(outputs, "logits").data as Float32Array;
      // The model sometimes ends at once on clear speech.
      if (first) logits[config.eos_token_id] = -Infinity;
      const token = indexOfLargest(logits);
      if (token === config.eos_token_id) break;
      tokens.push(token);
      for (const name of pastNames) {
        // Attention to the audio is worked out in the first step only.
        if (first || name.includes(".decoder."))
          past[name] = output(outputs, name.replace("past_key_values", "present"));
      }
    }
    return tokens;
  }

  return async (audio) => {
    const input = padded((await resample(audio, SAMPLE_RATE_HZ)).samples);
    const encoded = await encoder.run({ input_values: new Tensor("float32", input, [1, input.length]) });
    const maxTokens = Math.ceil((durationMs(audio) / 1000) * TOKENS_PER_SECOND) + SPARE_TOKENS;
    const tokens = await decode(output(encoded, "last_hidden_state"), maxTokens);
    return tokenizer.decode(tokens, { skip_special_tokens: true }).trim();
  };
}

function padded(samples: Int16Array): Float32Array {
  const floats = new Float32Array(samples.length + 2 * PADDING_SAMPLES);
  for (let i = 0; i < samples.length; i++) floats[PADDING_SAMPLES + i] = (samples[i] ?? 0) / 32768;
  return floats;
}

function indexOfLargest(values: Float32Array): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if ((values[i] ?? 0) > (values[best] ?? 0)) best = i;
  return best;
}
