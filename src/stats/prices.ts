/** The price table: what agents, speech and language models cost. */
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { text } from "../input/fields.js";
import { YamlFile } from "../input/yaml-file.js";

const OWN_TABLE = "dialbench-prices.yaml";
const EXAMPLE_TABLE = fileURLToPath(new URL("../../../docs/example-prices.yaml", import.meta.url));

const price = z.preprocess(
  (value) => (typeof value === "string" && /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(value.trim()) ? Number(value) : value),
  z.custom<number>(
    (value) => typeof value === "number" && value >= 0 && Number.isFinite(value),
    "must be a price such as 0.15, with a decimal point and no currency sign",
  ),
);

function byName<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess((entries) => entries ?? {}, z.record(z.string(), z.strictObject(shape)));
}

const priceTable = z.strictObject({
  currency: text.default("USD"),
  /** The prices are only examples, and whatever shows a cost says so. */
  example: z.boolean().default(false),
  agents: byName({ perMinute: price }),
  voices: byName({ perMillionCharacters: price }),
  recognisers: byName({ perMinute: price }),
  models: byName({ perMillionInputTokens: price, perMillionOutputTokens: price }),
});

export type Prices = z.infer<typeof priceTable>;

export const NO_PRICES: Prices = priceTable.parse({});

/** The file that was named, else `dialbench-prices.yaml` in the current folder, else the examples. */
export async function loadPrices(path?: string): Promise<Prices> {
  const file = await YamlFile.read(path ?? (existsSync(OWN_TABLE) ? OWN_TABLE : EXAMPLE_TABLE));
  return file.parse(priceTable);
}
