/** Writes grafana/dashboards/ from grafana/source/. Usage: node grafana/build.js && npm run format */
import { writeFileSync } from "node:fs";
import load from "./source/load.js";
import quality from "./source/quality.js";

for (const [name, dashboard] of Object.entries({ load, quality })) {
  writeFileSync(new URL(`dashboards/${name}.json`, import.meta.url), `${JSON.stringify(dashboard, null, 2)}\n`);
}
