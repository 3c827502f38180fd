/** Answers of the API that the live pages read too. */
import { z } from "zod";
import { runRequest } from "../cluster/run-request.js";

export const agentEntry = z.object({
  name: z.string(),
  target: z.string(),
  platform: z.string().nullable(),
  throughTrunk: z.boolean().describe("Its calls may cost money."),
});

export const packEntry = z.object({
  name: z.string(),
  hash: z.string(),
  scenarios: z.array(z.object({ id: z.string(), group: z.string().optional() })),
});

export const scheduleEntry = z.object({
  name: z.string(),
  cron: z.string(),
  timezone: z.string(),
  nextAt: z.string(),
  maxMinutesPerDay: z.number().optional(),
  keepDays: z.number().optional(),
  ...runRequest.shape,
});

export const nodeEntry = z.object({ name: z.string(), slots: z.int(), calls: z.int() });

export const importOffer = z.object({
  extensions: z.array(z.string()),
  maxMb: z.int().describe("Of all the files of one upload together."),
  maxFiles: z.int(),
  scenarios: z.array(z.string()).describe("Those that the server was given with --scenario."),
  transcribes: z.boolean(),
});

export const label = z.enum(["pass", "fail", "unsure"]);

export const labelTask = z.object({
  call: z.string(),
  transcript: z.string(),
  inText: z.boolean().optional().describe("The call has no recording."),
  statements: z.array(
    z.object({
      assertion: z.string(),
      statement: z.string(),
      label: label.optional().describe("This labeller's own."),
    }),
  ),
});

export type AgentEntry = z.infer<typeof agentEntry>;
export type PackEntry = z.infer<typeof packEntry>;
export type ScheduleEntry = z.infer<typeof scheduleEntry>;
export type NodeEntry = z.infer<typeof nodeEntry>;
export type ImportOffer = z.infer<typeof importOffer>;
export type OwnLabelTask = z.infer<typeof labelTask>;
