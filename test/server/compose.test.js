/** No Docker engine is needed: Compose reads the file, and dialbench reads the commands that it gives. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { folderWith } from "../support/cli.js";
import { needs } from "../support/needs.js";

const FILE = fileURLToPath(new URL("../../docker-compose.yml", import.meta.url));
const SECRETS = ["DIALBENCH_API_TOKEN", "DIALBENCH_DRACHTIO_SECRET", "POSTGRES_PASSWORD", "GRAFANA_PASSWORD"];

const [program, ...words] =
  [["docker", "compose"], ["docker-compose"]].find(
    ([name, ...rest]) => spawnSync(name, [...rest, "version"]).status === 0,
  ) ?? [];

function configOf(t, lines) {
  const args = ["--file", FILE, "--env-file", "env", "config", "--format", "json"];
  const { PATH, HOME } = process.env;
  const options = { cwd: folderWith(t, { env: lines.join("\n") }), env: { PATH, HOME }, stdio: "pipe" };
  return JSON.parse(execFileSync(program, [...words, ...args], options)).services;
}

async function optionsOf({ command: [name, ...args] }) {
  const parent = new Command().exitOverride();
  (await import(`#src/cli/commands/${name}`)).define(parent);
  const command = parent.commands[0].action(() => {});
  return command.parse(args, { from: "user" }).opts();
}

describe("docker-compose.yml", needs({ "Docker Compose": program !== undefined }), () => {
  const secrets = SECRETS.map((name) => `${name}=secret-of-${name}`);

  test("has every service, on loopback, with commands that dialbench takes and the RTP ports that it uses", async (t) => {
    const services = configOf(t, secrets);
    assert.equal(Object.keys(services).sort().join(" "), "agent dialbench drachtio grafana models postgres prometheus");
    for (const { ports = [], volumes = [] } of Object.values(services)) {
      for (const { host_ip } of ports) assert.equal(host_ip, "127.0.0.1");
      for (const { type, source } of volumes) assert.ok(type !== "bind" || existsSync(source), source);
    }
    for (const service of [services.dialbench, services.agent]) {
      assert.equal((await optionsOf(service)).sipHost, service.networks.default.ipv4_address);
    }
    const { rtpPorts, publicAddress } = await optionsOf(services.dialbench);
    const published = services.dialbench.ports.filter(({ protocol }) => protocol === "udp");
    const used = Array.from({ length: rtpPorts.max - rtpPorts.min + 1 }, (_, index) => rtpPorts.min + index);
    assert.deepEqual(
      published.map(({ target, published }) => [target, Number(published)]),
      used.map((port) => [port, port]),
    );
    assert.equal(publicAddress, undefined);
  });

  test("gives a public address to both SIP and RTP", async (t) => {
    const { dialbench, drachtio } = configOf(t, [...secrets, "DIALBENCH_PUBLIC_ADDRESS=203.0.113.7"]);
    assert.equal((await optionsOf(dialbench)).publicAddress, "203.0.113.7");
    assert.deepEqual(drachtio.command.slice(1), [
      "--contact",
      "sip:172.29.0.11:5060;transport=udp,tcp",
      "--external-ip",
      "203.0.113.7",
    ]);
  });

  test("has no default for any secret", (t) => {
    for (const [index, name] of SECRETS.entries()) {
      assert.throws(() => configOf(t, secrets.toSpliced(index, 1)), new RegExp(name));
    }
  });
});
