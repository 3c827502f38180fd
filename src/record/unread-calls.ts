/** Tool calls that a vendor's transcript shows and does not let us read. */
import type { CallRecord } from "./record.js";

const MAX_NAME_CHARS = 64;

export const describeUnread = (name: string | null): string =>
  name === null
    ? "the vendor's transcript may hold a tool call that cannot be read"
    : `the vendor's transcript holds a result of ${name.slice(0, MAX_NAME_CHARS)} that answers no call`;

/** What a record says of them, after its other `warnings`. */
export function withUnread(
  names: (string | null)[],
  warnings: Iterable<string>,
): Pick<CallRecord, "unreadToolCalls" | "warnings"> {
  const distinct = [...new Set(names)];
  return {
    warnings: [...warnings, ...distinct.map(describeUnread)],
    ...(distinct.length > 0 && { unreadToolCalls: distinct }),
  };
}
