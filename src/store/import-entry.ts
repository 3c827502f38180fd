/** How the server describes an upload of calls, from its arrival until it has become a run. */
import { z } from "zod";

export const importEntry = z.object({
  id: z.string(),
  status: z.enum(["waiting", "reading", "finished", "failed"]),
  startedAt: z.string(),
  firstFile: z.string(),
  files: z.int(),
  progress: z.object({ bytes: z.number(), totalBytes: z.number(), calls: z.int() }),
  run: z.string().nullable().describe("The run that holds its calls, once it has finished."),
  failure: z.string().nullable().describe("Why it has failed."),
  problems: z.array(z.string()).describe("The files and lines that could not be read."),
  warnings: z.array(z.string()).describe("What was left out of files that could be read."),
});

export type ImportEntry = z.infer<typeof importEntry>;
