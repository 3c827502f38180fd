import { InputError, messageOf } from "../errors.js";
import type { ChatModel } from "../model/open.js";

/** The words that turn off a model which `dialbench.yaml` names. */
const NO_MODEL = { caller: "scripted", judge: "none", brain: "rules" };

/** The SDK is loaded only when a model is named. */
export async function modelFor(role: keyof typeof NO_MODEL, spec: string | undefined): Promise<ChatModel | undefined> {
  if (spec === undefined || spec === NO_MODEL[role]) return undefined;
  const { openModel } = await import("../model/open.js");
  try {
    return openModel(spec);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--${role}: ${messageOf(error)}`) : error;
  }
}
