/** Tells OpenAI from the servers that copy its API, and finds out whether it still serves a model. */
import { z } from "zod";
import { InputError } from "../input/errors.js";
import { OPENAI_SHUTDOWNS } from "./defaults.js";

export const OPENAI_URL = "https://api.openai.com/v1";
const LOOKUP_TIMEOUT_MS = 5000;

const listed = z.object({ id: z.string(), shutdown_date: z.string().nullish() });
const notFound = z.object({ error: z.object({ code: z.literal("model_not_found") }) });

/** Its regional hosts, such as eu.api.openai.com, count too. */
export const isOpenAi = (baseUrl: string): boolean => /(?:^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);

/** The day that OpenAI has announced. Another server may go on serving the same name. */
export function announcedShutdown(model: string, baseUrl: string): string | undefined {
  if (!isOpenAi(baseUrl)) return undefined;
  const dayOf = (name: string) => Object.entries(OPENAI_SHUTDOWNS).find(([, names]) => names.includes(name))?.[0];
  return dayOf(model) ?? dayOf(model.replace(/-\d{4}-\d\d-\d\d$/, ""));
}

const hasCome = (day: string) => Date.parse(day) <= Date.now();

export function shutdownNotice(model: string, day: string, instead: string): string {
  return `OpenAI ${hasCome(day) ? "shut" : "will shut"} ${model} down on ${day}: use ${instead}`;
}

export interface ServedModel {
  name: string;
  baseUrl: string;
  key: string | undefined;
}

/**
 * Throws an `InputError` if the model is gone, and returns a notice if it is going. The server's word outweighs our
 * table, since a date can move after a release. The request is free, and a server that cannot answer it is let be.
 */
export async function checkServed({ name, baseUrl, key }: ServedModel, instead: string): Promise<string | undefined> {
  const answer = await fetch(`${baseUrl}/models/${encodeURIComponent(name)}`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => undefined);
  const served = listed.safeParse(answer).data;
  const day = served?.shutdown_date ?? announcedShutdown(name, baseUrl);
  const notice = day && shutdownNotice(name, day, instead);
  if (notice && hasCome(day)) {
    if (served && !served.shutdown_date) return undefined;
    throw new InputError(notice);
  }
  if (notFound.safeParse(answer).success) {
    throw new InputError(
      `${new URL(baseUrl).host} has no model ${name} for this key: check the name, or use ${instead}`,
    );
  }
  return notice || undefined;
}
