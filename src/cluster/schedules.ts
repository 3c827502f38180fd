/** Runs that start by the clock, as the operator's file lists them. */
import { createHash } from "node:crypto";
import cronParser from "cron-parser";
import { z } from "zod";
import { allOrMistakes, InputError, messageOf } from "../input/errors.js";
import { identifier, oneOrMore, quantity, readBy, text } from "../input/fields.js";
import { RequestError } from "../input/request-error.js";
import { YamlFile } from "../input/yaml-file.js";
import type { Catalog } from "./catalog.js";
import { type Cluster, lockLiveCalls } from "./queue.js";
import { runRequest } from "./run-request.js";
import { submitRun } from "./submit.js";

/** With less than this left for the day, a run could only be cut short. */
const LEAST_MINUTES = 0.01;

function cron(typed: string): string {
  const fields = typed.split(/\s+/);
  if (fields.length !== 5) throw new Error('must have five fields, as in "*/15 * * * *"');
  cronParser.parseExpression(typed).next();
  return fields.join(" ");
}

const timezone = (typed: string) => new Intl.DateTimeFormat("en", { timeZone: typed }).resolvedOptions().timeZone;

const schedule = runRequest.extend({
  name: identifier,
  cron: readBy(cron),
  timezone: readBy(timezone).default("UTC"),
  agent: text,
  pack: text,
  only: oneOrMore(text).default([]),
  conditions: oneOrMore(runRequest.shape.conditions.unwrap().element).default([]),
  thresholds: oneOrMore(text).default([]),
  maxMinutes: quantity("", LEAST_MINUTES, 1e6).optional(),
  maxMinutesPerDay: quantity("", LEAST_MINUTES, 1e6).optional(),
  keepDays: quantity("", 1, 36_500).optional(),
});

export type Schedule = z.infer<typeof schedule>;

export async function loadSchedules(path: string, catalog: Catalog): Promise<Schedule[]> {
  const file = await YamlFile.read(path);
  const { schedules } = file.parse(z.strictObject({ schedules: oneOrMore(schedule) }));
  const check = async (each: Schedule, index: number) => {
    const refuse = (message: string) => file.error(["schedules", index], message);
    if (schedules.findIndex(({ name }) => name === each.name) < index) throw refuse("has an earlier one's name");
    const { routes } = await catalog.prepare(each).catch((error: unknown) => {
      throw error instanceof InputError ? refuse(error.message) : error;
    });
    if (each.maxMinutesPerDay === undefined && [...routes.values()].some(({ callee }) => callee.trunk)) {
      throw refuse("calls through a trunk, which costs money, so it needs maxMinutesPerDay");
    }
    return each;
  };
  return allOrMistakes(schedules.map(check));
}

export function nextTimeOf({ cron, timezone }: Schedule): string {
  return cronParser.parseExpression(cron, { tz: timezone }).next().toISOString();
}

/** pg-boss keeps the time, and gives each tick to one server. Schedules that the file no longer has are dropped. */
export async function keepSchedules(cluster: Cluster, catalog: Catalog, schedules: readonly Schedule[]): Promise<void> {
  const { boss, log } = cluster;
  const queueOf = ({ name }: Schedule) => `schedule-${createHash("sha256").update(name).digest("hex").slice(0, 24)}`;
  for (const { name } of await boss.getSchedules()) {
    if (!schedules.map(queueOf).includes(name)) await boss.unschedule(name);
  }
  for (const each of schedules) {
    const name = queueOf(each);
    await boss.createQueue(name, { name, policy: "short", retryLimit: 0 });
    await boss.schedule(name, each.cron, {}, { tz: each.timezone });
    await boss.work(name, { pollingIntervalSeconds: 1 }, () =>
      startScheduled(cluster, catalog, each).then(
        (run) => log.info({ schedule: each.name, run }, "a schedule started a run"),
        (error: unknown) => log.warn({ schedule: each.name, cause: messageOf(error) }, "a schedule started no run"),
      ),
    );
  }
}

/** Gives the run's id. Refuses while the schedule's last run goes on, and once its day's minutes are spent. */
export async function startScheduled(cluster: Cluster, catalog: Catalog, given: Schedule): Promise<string> {
  const { name, cron, timezone, maxMinutesPerDay = Infinity, keepDays = null, ...request } = given;
  const prepared = await catalog.prepare(request);
  await cluster.database.query(
    "delete from dialbench.runs where schedule = $1 and ended_at < now() - $2::float8 * interval '24 hours'",
    [name, keepDays],
  );
  return cluster.database.transaction(async (sql) => {
    await lockLiveCalls(sql);
    const [{ open = false, spent = 0 } = {}] = await sql.query<{ open: boolean; spent: number }>(
      `select coalesce(bool_or(ended_at is null), false) as open, coalesce(sum(spent_ms), 0) / 60000 as spent
        from dialbench.runs where schedule = $1 and coalesce(ended_at, now()) > now() - interval '24 hours'`,
      [name],
    );
    if (open) throw new RequestError(409, "its last run has not ended");
    const maxMinutes = Math.min(maxMinutesPerDay - spent, prepared.settings.maxMinutes ?? Infinity);
    if (maxMinutes < LEAST_MINUTES)
      throw new RequestError(409, `it has spent its ${maxMinutesPerDay} minutes for the day`);
    if (Number.isFinite(maxMinutes)) prepared.settings.maxMinutes = maxMinutes;
    return submitRun(cluster, sql, { request, prepared, queue: catalog.queueOf(request), schedule: name });
  });
}
