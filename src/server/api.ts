/** What the API's routes share. */
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifySchema,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import type { NodeParts } from "../cluster/run-share.js";
import type { Schedule } from "../cluster/schedules.js";
import type { LoadedScenario } from "../scenario/load.js";
import { STORED_ID } from "../store/archive.js";
import type { RunCache } from "../store/run-cache.js";

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface ApiParts extends NodeParts {
  schedules: readonly Schedule[];
  runs: RunCache;
  uploads: UploadSettings;
}

export interface UploadSettings {
  maxMb: number;
  /** The scenarios outside any pack by which uploaded calls may be graded. */
  scenarios: readonly LoadedScenario[];
}

export const storedId = z.string().regex(STORED_ID, "is not an id");
export const byId = z.object({ id: storedId });
export const byName = z.object({ name: z.string() });

/** A whole number in a query or a header. */
export const whole = (min: number, max: number, absent: number) =>
  z.preprocess(
    (typed) => (/^\d+$/.test(String(typed)) ? Number(typed) : typed),
    z.int().min(min).max(max).default(absent),
  );

/** Describes the routes that stand under one tag in the OpenAPI document. */
export const describedAs =
  (tag: string) =>
  <Schema extends FastifySchema>(summary: string, schema: Schema) => ({ schema: { tags: [tag], summary, ...schema } });

/** An answer that is not JSON, for the OpenAPI document. */
export const bytesOf = (type: string, description: string) => ({
  description,
  content: { [type]: { schema: z.unknown().meta({ type: "string", format: "binary" }) } },
});
