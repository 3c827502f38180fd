import { z } from "zod";

export const figure = z.number().nullable();

export const distribution = z.looseObject({
  count: z.number(),
  min: figure,
  p50: figure,
  p95: figure,
  p99: figure,
  max: figure,
});

export type Distribution = z.infer<typeof distribution>;

/** Percentiles interpolate between the two nearest values, as NumPy's do by default. */
export function distributionOf(measured: readonly (number | null | undefined)[], decimals = 1): Distribution {
  const values = measured.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const percentile = (share: number) => {
    const rank = (values.length - 1) * share;
    const [below, above] = [values[Math.floor(rank)], values[Math.ceil(rank)]];
    return below === undefined || above === undefined
      ? null
      : Math.round((below + (above - below) * (rank % 1)) * 10 ** decimals) / 10 ** decimals;
  };
  return {
    count: values.length,
    min: percentile(0),
    p50: percentile(0.5),
    p95: percentile(0.95),
    p99: percentile(0.99),
    max: percentile(1),
  };
}
