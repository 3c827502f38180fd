import type { CallView, Overview, RunView } from "../report/views.js";

/** All that a report's pages know of where their data lies. */
export interface Source {
  overview(): Promise<Overview>;
  run(run: string): Promise<RunView>;
  call(run: string, id: string): Promise<CallView>;
}
