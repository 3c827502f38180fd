/** How the server describes a run, beside what its `run.json` says. */
import { z } from "zod";
import { callEvent } from "../record/events.js";
import { runFile } from "../stats/run-file.js";

export const runEntry = z.object({
  id: z.string(),
  status: runFile.shape.status,
  startedAt: z.string(),
  endedAt: z.string().nullable().describe("Null until the run's figures are final."),
  agents: z.array(z.string()),
  packs: z.array(z.string()),
  schedule: z.string().nullable().describe("The schedule that started it."),
  imported: z.boolean(),
  stopping: z.boolean(),
  problem: z.string().nullable().describe("Why dialbench could not go on with it."),
  progress: z.object({
    planned: z.int(),
    done: z.int().describe("Planned calls that have their result."),
    passed: z.int(),
    active: z.int(),
  }),
  completion: z.number().nullable().describe("Null while it is running."),
  minutes: z.number().describe("How long its calls that have ended were connected; 0 if imported."),
  revision: z.int().describe("Grows with each change."),
});

export type RunEntry = z.infer<typeof runEntry>;

export const runProgress = runEntry.extend({
  calls: z.array(
    z.object({
      id: z.string(),
      scenario: z.object({ id: z.string(), repeat: z.int() }),
      conditions: z.string().optional(),
      state: z.enum(["dialling", "connected", "grading"]),
      connectedMs: z.number(),
      hasSound: z.boolean().describe("False for a call in text."),
      latestEvent: callEvent.nullable(),
    }),
  ),
});

export type RunProgress = z.infer<typeof runProgress>;
