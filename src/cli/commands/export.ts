import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../../input/errors.js";
import { platformName } from "../../platforms/agent-fields.js";
import { exportPack } from "../../platforms/export.js";
import { PLATFORMS, type Platform } from "../../platforms/vendors/index.js";
import { SETTINGS } from "../../run/options/config.js";
import { bySchema } from "../../run/options/readers.js";
import { loadPack } from "../../scenario/load.js";
import { printJson } from "../terminal.js";

export function define(program: Command): void {
  program
    .command("export")
    .description("print a pack's policy and tool definitions in a platform's own form")
    .argument("<pack>", "a pack's folder")
    .requiredOption("--platform <name>", PLATFORMS.join(", "), platform)
    .option("--public-url <url>", "where the platform reaches dialbench", bySchema(SETTINGS.publicUrl))
    .option("--by-number", "calls come through a carrier, so find each by its caller's number")
    .action(print);
}

function platform(given: string): Platform {
  const { data } = platformName.safeParse(given);
  if (data) return data;
  throw new InvalidArgumentError(`It must be one of ${PLATFORMS.join(", ")}.`);
}

async function print(path: string, options: { platform: Platform; publicUrl?: string; byNumber?: boolean }) {
  const { pack, file } = await loadPack(path);
  if (!pack.policy && pack.tools.length === 0) throw new InputError(`${file.path}: has no policy and no tools`);
  const { platform, publicUrl: url = "<PUBLIC_URL>", byNumber = false } = options;
  const exported = exportPack(pack, platform, { url, byNumber });
  printJson(exported);
  const blanks = new Set(JSON.stringify(exported).match(/<(PUBLIC_URL|DIALBENCH_WEBHOOK_TOKEN|PROVIDER|MODEL)>/g));
  if (blanks.size > 0) console.error(`Fill in ${[...blanks].join(", ")} before you paste this.`);
}
