import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "yaml";
import { Metrics } from "#src/metrics/metrics";
import load from "../../grafana/source/load.js";
import quality from "../../grafana/source/quality.js";
import { startDialbench, startProgram } from "../support/cli.js";
import { agent, bookTable, PATIENT, project, SCENARIOS } from "../support/load.js";
import { needs, programs } from "../support/needs.js";
import { unusedTcpPort } from "../support/phones.js";

const pathOf = (name) => fileURLToPath(new URL(`../../grafana/${name}`, import.meta.url));
const read = (name) => readFileSync(pathOf(name), "utf8");
const DASHBOARDS = { load, quality };

test("the dashboards are what grafana/build.js writes, and use the provisioned data source", () => {
  const [{ uid }] = parse(read("provisioning/datasources/prometheus.yml")).datasources;
  for (const [name, built] of Object.entries(DASHBOARDS)) {
    assert.deepEqual(JSON.parse(read(`dashboards/${name}.json`)), JSON.parse(JSON.stringify(built)));
    for (const panel of built.panels.filter(({ type }) => type !== "row")) assert.equal(panel.datasource.uid, uid);
  }
});

test("the rules name only metrics that exist", async () => {
  const served = await new Metrics().registry.metrics();
  for (const name of read("rules.yml").match(/dialbench_\w+/g)) assert.match(served, new RegExp(`^${name}[ {]`, "m"));
});

test("no scenario file and no far end can make a label's values grow without bound", async () => {
  const metrics = new Metrics();
  for (let n = 0; n < 400; n++) {
    const connection = { line: "sip", status: "rejected", sipStatus: 300 + n };
    const record = { connection, end: { reason: "rejected" }, metrics: { responseLatenciesMs: [] }, events: [] };
    metrics.callEnded(record);
    metrics.callGraded(record, { id: "any", group: `group ${n}` });
  }
  const served = await metrics.registry.metrics();
  assert.equal(new Set(served.match(/group=".*?"/g)).size, 51);
  assert.equal(served.match(/code=/g).length, 21);
  assert.match(served, /^dialbench_sip_responses_total\{code="486"\} 1$/m);
  assert.match(served, /^dialbench_sip_responses_total\{code="6xx"\} 99$/m);
  assert.match(served, /^dialbench_misses_total\{cause="connect",group="other"\} 350$/m);
});

describe("with Prometheus", { ...needs(programs("prometheus", "promtool")), concurrency: 2 }, () => {
  async function promtool(t, args, input = "") {
    const { child, ended } = startProgram(t, "promtool", args);
    if (input) child.stdin.end(input);
    const { code, stdout, stderr } = await ended;
    assert.equal(code, 0, stdout + stderr);
  }

  test("promtool accepts the metrics and the configuration, and each alert fires when it should", async (t) => {
    const metrics = new Metrics();
    metrics.callStarted("id", "simple");
    await promtool(t, ["check", "metrics"], await metrics.registry.metrics());
    await promtool(t, ["check", "config", pathOf("prometheus.yml")]);
    await promtool(t, ["test", "rules", fileURLToPath(new URL("alerts.yml", import.meta.url))]);
  });

  test("after a load run that it scraped to the end, every dashboard query returns data", async (t) => {
    const [cwd, port, webPort] = [project(t), await unusedTcpPort(), await unusedTcpPort()];
    const config = parse(read("prometheus.yml"));
    const job = config.scrape_configs.find(({ job_name }) => job_name === "dialbench-load");
    assert.deepEqual(job.static_configs, [{ targets: ["host.docker.internal:9464"] }]);
    const jobs = [{ ...job, scrape_interval: "1s", static_configs: [{ targets: [`127.0.0.1:${port}`] }] }];
    writeFileSync(join(cwd, "prometheus.yml"), stringify({ scrape_configs: jobs }));
    const prometheus = startProgram(
      t,
      "prometheus",
      ["--config.file=prometheus.yml", "--storage.tsdb.path=data", `--web.listen-address=127.0.0.1:${webPort}`],
      { cwd },
    );
    await prometheus.printed(/ready to receive/);
    const ask = async (query, time = "") => {
      const url = `http://127.0.0.1:${webPort}/api/v1/query?${new URLSearchParams({ query, time })}`;
      const { data, error } = await (await fetch(url)).json();
      assert.ok(data, `${query}: ${error}`);
      return data.result.map(({ value }) => Number(value[1]));
    };
    const until = async (query) => {
      for (let tries = 0; (await ask(query)).length === 0; tries++) {
        assert.ok(tries < 600, `never any data: ${query}`);
        await sleep(200);
      }
    };
    await until("up");

    // A counter's increase shows only after a first scrape, so the agent keeps its greeting until then.
    let greeting = false;
    const far = await agent(t, { onCall: bookTable, waits: () => !greeting });
    const shape = ["--calls", 8, "--concurrency", 4, "--sample", 1, "--http-port", port];
    const run = startDialbench(t, ["load", far.uri, ...SCENARIOS, ...shape, ...PATIENT], { cwd });
    await Promise.race([until("dialbench_calls_active == 4"), run.ended]);
    greeting = true;
    const { code, stderr } = await run.ended;
    assert.equal(code, 1, stderr);
    await until("sum(max_over_time(dialbench_verdicts_total[10m])) == 8");
    assert.deepEqual(await ask("max(max_over_time(dialbench_load_target_calls[10m]))"), [4]);

    const [lastScrapeS] = await ask('max_over_time(timestamp(dialbench_calls_active{job="dialbench-load"})[10m:1s])');
    const variables = { job: ".+", window: "10m", __range: "10m", __rate_interval: "10m" };
    const queries = Object.values(DASHBOARDS).flatMap(({ panels }) => panels.flatMap(({ targets = [] }) => targets));
    assert.ok(queries.length > 50);
    for (const { expr } of queries) {
      const query = expr.replace(/\$(\w+)/g, (_, name) => variables[name]);
      assert.ok((await ask(query, lastScrapeS + 0.01)).some(Number.isFinite), expr);
    }
  });
});
