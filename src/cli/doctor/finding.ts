import { messageOf } from "../../input/errors.js";

export interface Finding {
  check: string;
  /** `warn`: some calls will work, and some may not. */
  status: "ok" | "warn" | "fail";
  detail: string;
  mend?: string;
}

export type Result = Omit<Finding, "check">;

export const finding = (check: string, result: Result): Finding => ({ check, ...result });
export const ok = (detail: string): Result => ({ status: "ok", detail });
export const warn = (detail: string, mend: string): Result => ({ status: "warn", detail, mend });
export const fail = (cause: unknown, mend: string): Result => ({ status: "fail", detail: messageOf(cause), mend });
