import { messageOf } from "../input/errors.js";

/** The innermost message: `fetch` says only "fetch failed" and keeps the reason in `cause`. */
export function causeOf(error: unknown): string {
  return (error instanceof Error && error.cause !== undefined && causeOf(error.cause)) || messageOf(error);
}
