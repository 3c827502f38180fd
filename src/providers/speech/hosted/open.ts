/** Tries a hosted model and voice once before any call, so that one which has been retired is found then. */
import { InputError } from "../../../input/errors.js";
import { DEFAULTS } from "../../defaults.js";
import { announcedShutdown, shutdownNotice } from "../../openai-server.js";
import type { HostedSpec, SpeechKind } from "../spec.js";
import { HostedEngine } from "./engine.js";

const TIMEOUT_MS = 10_000;

/**
 * A default that is refused gives way to the vendor's next choice, and what the user named never does. Throws an
 * `InputError` that says what to use. The notice tells of such a change, or of a shutdown to come. An outage may
 * be over by the first call, so it is only returned.
 */
export async function openHosted(kind: SpeechKind, spec: HostedSpec) {
  const engine = await HostedEngine.open(kind, spec);
  const day = announcedShutdown(spec.model, spec.baseUrl);
  const shutdown = day && shutdownNotice(spec.model, day, `openai:${DEFAULTS.openai[kind].name}`);
  const refusal = await engine.tryOut(AbortSignal.timeout(TIMEOUT_MS));
  if (!refusal?.isLasting) return { engine, notice: shutdown, outage: refusal?.reason };
  if (refusal.status === 401) throw new InputError(`${kind} ${engine.id}: ${refusal.reason}`);

  const { specs, advice } = await engine.api.alternatives(kind, AbortSignal.timeout(TIMEOUT_MS));
  for (const other of specs) {
    const next = await HostedEngine.open(kind, other);
    if (await next.tryOut(AbortSignal.timeout(TIMEOUT_MS))) continue;
    return { engine: next, notice: `${engine.id} was refused, so ${next.id} takes its place: name it to keep to it` };
  }
  throw new InputError(`${kind} ${engine.id}: ${refusal.reason}; ${shutdown ?? advice}`);
}
