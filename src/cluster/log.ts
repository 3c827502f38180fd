import { type Logger, pino } from "pino";
import type { Catalog } from "./catalog.js";

/** Shorter than this, a secret would blank out ordinary words. */
const MIN_SECRET_LENGTH = 6;
const SECRET_VARIABLE = /(?:TOKEN|SECRET|PASSWORD|API_KEY)$/;

/** The keys and passwords in the environment and in the agents' files. */
export function secretsOf({ agents, routes }: Catalog): Set<string> {
  const inEnvironment = Object.entries(process.env).map(([name, value]) => SECRET_VARIABLE.test(name) && value);
  const inUrl = (url = "") => {
    const parsed = URL.parse(url);
    return parsed ? [parsed.password, ...parsed.searchParams.values()] : [];
  };
  const inAgents = [...agents.values()].flatMap(({ target, webhookSecret, hooks, backend, twilio }) => [
    ...[webhookSecret, hooks?.token, twilio?.authToken, ...Object.values(twilio?.customParameters ?? {})],
    ...[target, backend, hooks?.beforeCall, hooks?.afterCall].flatMap(inUrl),
  ]);
  const passwords = [...routes.values()].map(({ callee }) => callee.credentials?.password);
  const all = [
    ...inEnvironment,
    ...inAgents,
    ...passwords,
    URL.parse(process.env.DIALBENCH_DATABASE_URL ?? "")?.password,
  ];
  return new Set(all.flatMap((secret) => (secret && secret.length >= MIN_SECRET_LENGTH ? secret : [])));
}

/** Lines of JSON on standard error. A secret that a message quotes, such as a stranger's, is blanked. */
export function openLog(secrets: ReadonlySet<string>): Logger {
  const blanked = (line: string) =>
    [...secrets].reduce((text, secret) => text.replaceAll(JSON.stringify(secret).slice(1, -1), "***"), line);
  return pino(
    {
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: blanked },
    },
    process.stderr,
  );
}
