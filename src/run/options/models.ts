import { InputError, messageOf } from "../../input/errors.js";
import type { ChatModel } from "../../providers/model/types.js";
import type { GradingModels } from "../grader.js";
import { configured, type Settings } from "./config.js";

/** The words that turn off a model which `dialbench.yaml` names. */
const NO_MODEL = { caller: "scripted", judge: "none", "when-unsure": "none", brain: "rules" };

/** The SDK is loaded only when a model is named. */
export async function modelFor(role: keyof typeof NO_MODEL, spec: string | undefined): Promise<ChatModel | undefined> {
  if (spec === undefined || spec === NO_MODEL[role]) return undefined;
  const { openServedModel } = await import("../../providers/model/open.js");
  try {
    return await openServedModel(spec);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--${role}: ${messageOf(error)}`) : error;
  }
}

/** For the commands that grade without dialling. */
export async function gradingModels(options: Settings): Promise<GradingModels> {
  const { judge, whenUnsure } = await configured(options);
  return { judge: await modelFor("judge", judge), adviser: await modelFor("when-unsure", whenUnsure) };
}
