import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { chooseEngine, findCodec } from "../../../media/index.js";
import { openDatabases } from "../../database/databases.js";
import { messageOf } from "../../input/errors.js";
import { openHosted } from "../../providers/speech/hosted/open.js";
import { modelsAreCached, openSpeech } from "../../providers/speech/open.js";
import { checkSpeechLanguage, type HostedSpec, parseSpec, type SpeechKind } from "../../providers/speech/spec.js";
import type { HTTP_OPTIONS } from "../../run/options/dial.js";
import { modelFor } from "../../run/options/models.js";
import type { Values } from "../../run/options/table.js";
import { fail, ok, type Result, warn } from "./finding.js";

const TIMEOUT_MS = 10_000;

export function checkMediaEngine(): Result {
  const { name, reason } = chooseEngine();
  if (!reason) return ok(`the ${name} engine, on which the kernel times each packet`);
  const detail = `the ${name} engine, which times fewer calls at once, since ${reason}`;
  return reason.includes("koffi") ? warn(detail, "run npm install again, with optional packages") : ok(detail);
}

export const checkOpus = (): Result =>
  findCodec("opus")
    ? ok("available")
    : warn(
        "@discordjs/opus is missing, so only G.711 and G.722 are offered",
        "install a C++ compiler and run npm install again",
      );

export async function checkSpeech(kind: SpeechKind, given: string, language?: string): Promise<Result> {
  try {
    checkSpeechLanguage({ [kind]: given, language });
  } catch (error) {
    return fail(error, "name another in dialbench.yaml");
  }
  const spec = parseSpec(kind, given, language);
  if (spec.provider !== "local") return checkHostedSpeech(kind, spec);
  if (!modelsAreCached(kind === "tts" ? { tts: [given] } : { stt: given })) {
    return warn(`${given} has not been downloaded`, "run `dialbench models`, or let the first call fetch it");
  }
  try {
    await (await openSpeech({ [kind]: given })).close();
    return ok(`${given} loads`);
  } catch (error) {
    return fail(error, "delete the model's folder and run `dialbench models`");
  }
}

async function checkHostedSpeech(kind: SpeechKind, spec: HostedSpec): Promise<Result> {
  try {
    const { engine, notice, outage } = await openHosted(kind, spec);
    await engine.close();
    if (outage) return fail(`${engine.id}: ${outage}`, "check the network and the base URL");
    return notice ? warn(notice, `name it with --${kind}`) : ok(`${engine.id} answers`);
  } catch (error) {
    return fail(error, `check the key, or name another with --${kind}`);
  }
}

export async function checkModel(role: "caller" | "judge" | "when-unsure", spec: string | undefined): Promise<Result> {
  try {
    const model = await modelFor(role, spec);
    await model?.reply({ messages: [{ role: "user", content: "Reply with the word OK." }], timeoutMs: TIMEOUT_MS });
    if (model?.notice) return warn(model.notice, `name it with --${role}`);
    return ok(model ? `${model.id} answers` : "no model is named");
  } catch (error) {
    return fail(error, "check the model's name, its base URL and its key");
  }
}

export async function checkDatabase(): Promise<Result> {
  const url = process.env.DIALBENCH_DATABASE_URL;
  if (!url) return ok("embedded (PGlite)");
  try {
    const databases = await openDatabases({ url });
    await databases
      .create({ schema: "create table doctor (id int)", seeds: [] })
      .then((made) => made.drop())
      .finally(() => databases.close());
    return ok("PostgreSQL lets us make a schema for each call");
  } catch (error) {
    return fail(error, "check DIALBENCH_DATABASE_URL, and that its user may create schemas and roles");
  }
}

export type WebhookSettings = Values<typeof HTTP_OPTIONS>;

/** Serves a word of its own on the port, and looks for it at the public URL. */
export async function checkWebhook(
  { httpHost, httpPort = 0, publicUrl }: WebhookSettings,
  agentIsRemote: boolean,
): Promise<Result> {
  const word = randomUUID();
  const server = createServer((_, response) => response.end(word));
  try {
    await once(server.listen(httpPort, httpHost), "listening");
  } catch (error) {
    return fail(error, "stop what uses that port, or choose another with --http-port");
  }
  try {
    if (!publicUrl) {
      return agentIsRemote
        ? warn(
            "no public URL is set, so a remote agent's tool calls cannot reach us",
            "open a tunnel to --http-port and give --public-url",
          )
        : ok(`on ${httpHost}`);
    }
    if (httpPort === 0) return fail("a public URL is set, but the port changes with each run", "give --http-port");
    const response = await fetch(`${publicUrl}/healthz`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if ((await response.text()) !== word) throw new Error(`something else answered, with status ${response.status}`);
    return process.env.DIALBENCH_WEBHOOK_TOKEN || !agentIsRemote
      ? ok(`${publicUrl} reaches port ${httpPort}`)
      : warn(
          `${publicUrl} reaches port ${httpPort}, but routes without a call id are shut`,
          "set DIALBENCH_WEBHOOK_TOKEN",
        );
  } catch (error) {
    return fail(
      `${publicUrl}: ${messageOf((error as Error).cause ?? error)}`,
      `point the tunnel at http://${httpHost}:${httpPort}`,
    );
  } finally {
    server.closeAllConnections();
    server.close();
  }
}
