/** The part of an agent file that says what the agent runs on, and how to get it ready for a call. */
import { z } from "zod";
import { expanded, quantity } from "../input/fields.js";
import { CALL_VARIABLES, variablesIn } from "./variables.js";
import { PLATFORMS } from "./vendors/index.js";

export const platformName = z.preprocess(
  (value) => (typeof value === "string" ? value.trim().toLowerCase().replace(/[ _]/g, "-") : value),
  z.enum(PLATFORMS),
);

export const secret = expanded.pipe(z.string().trim().min(1, "must not be empty"));

const httpUrl = expanded.refine((value) => {
  const url = URL.parse(value);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}, "must be an http or https URL with no user name or password");

const hooks = z
  .strictObject({ beforeCall: httpUrl.optional(), afterCall: httpUrl.optional(), token: secret.optional() })
  .refine(({ beforeCall, afterCall }) => beforeCall || afterCall, "needs beforeCall or afterCall");

/** Checked now and filled in at each call. */
const template = z
  .preprocess((value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value), z.string())
  .superRefine((value, context) => {
    for (const name of variablesIn(value)) {
      if (CALL_VARIABLES.includes(name) || process.env[name] !== undefined) continue;
      context.addIssue({ code: "custom", message: `the variable ${name} is not set` });
    }
  });

const NEEDS_SHELL = /["'`|&;<>“”‘’]|\$\(|^\s*\w+=/;
const NO_SHELL =
  "runs without a shell: write it as a list such as [python, my agent.py], with variables under env and a folder under cwd";

const words = z.preprocess(
  (value, context) => {
    if (typeof value !== "string") return value;
    if (NEEDS_SHELL.test(value)) context.addIssue({ code: "custom", message: NO_SHELL });
    return value.match(/\S+/g) ?? [];
  },
  z.array(template).min(1, "must not be empty"),
);

const command = z.preprocess(
  (value) => (typeof value === "string" || Array.isArray(value) ? { run: value } : value),
  z.strictObject({
    run: words,
    /** From the agent file's folder. */
    cwd: expanded.optional(),
    env: z.record(z.string(), template).default({}),
    /** Seconds until it must be listening. */
    startTimeout: quantity("s", 0.1, 600).default(60),
  }),
);

export const platformFields = {
  platform: platformName.optional(),
  /** What the vendor signs its requests with. */
  webhookSecret: secret.optional(),
  /** The agent's own tool server, to which a vendor's tool requests are passed on. `{tool}` is the tool's name. */
  backend: httpUrl.optional(),
  /** Whether each call waits for the vendor's post-call report. */
  postCallReport: z.boolean().optional(),
  /** The most calls that the agent takes at once, in place of the preset's figure. */
  concurrency: quantity("", 1, 100_000).refine(Number.isInteger, "must be a whole number").optional(),
  hooks: hooks.optional(),
  command: command.optional(),
};

export type PlatformFields = z.infer<z.ZodObject<typeof platformFields>>;
export type AgentCommand = z.infer<typeof command>;
