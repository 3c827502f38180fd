import type { CallView, Overview, RunView } from "../views.js";

/** All that the pages know of where their data lies. */
export interface Source {
  overview(): Promise<Overview>;
  run(run: string): Promise<RunView>;
  call(run: string, id: string): Promise<CallView>;
  /** Calls `changed` whenever asking again may give another answer, until the returned function is called. */
  watch?(changed: () => void): () => void;
}
