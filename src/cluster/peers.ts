/** Finds the node that holds the call which a tool request is about. */

import { sameCaller } from "../input/caller-number.js";
import { RequestError } from "../input/request-error.js";
import type { Sql } from "../store/sql.js";
import type { CallHints, ToolRouter } from "../tools/router.js";

interface Holder {
  node: string;
  url: string;
}

const LIVE = "select node, url, number from dialbench.live_calls join dialbench.nodes on nodes.id = node";

/** The other node's URL. Nothing, if the call is the node `ownId`'s or nobody's. */
export async function holderOf(sql: Sql, router: ToolRouter, ownId: string | undefined, hints: CallHints) {
  const { id, vendorId } = hints;
  if (Object.values(hints).some((clue) => String(clue).includes("\0"))) return undefined;
  if (id !== undefined && !vendorId && router.peek(id)) return undefined;
  const holder = await findHolder(sql, router, hints);
  // A vendor's later messages may hold nothing but its own id for the call.
  if (holder && vendorId) {
    await sql.query("insert into dialbench.vendor_calls values (md5($1), $2) on conflict do nothing", [
      vendorId,
      holder.node,
    ]);
  }
  return holder?.node === ownId ? undefined : holder?.url;
}

async function findHolder(
  sql: Sql,
  router: ToolRouter,
  { id, vendorId, from }: CallHints,
): Promise<Holder | undefined> {
  if (id !== undefined) return (await sql.query<Holder>(`${LIVE} where live_calls.id = $1`, [id]))[0];
  const [known] = vendorId
    ? await sql.query<Holder>(
        "select node, url from dialbench.vendor_calls join dialbench.nodes on nodes.id = node where vendor_calls.id = md5($1)",
        [vendorId],
      )
    : [];
  if (known || !from) return known;
  const live = await sql.query<Holder & { number: string }>(`${LIVE} where number is not null`);
  const fitting = live.filter(({ number }) => sameCaller(number, from));
  if (fitting.every(({ node }) => node === fitting[0]?.node)) return fitting[0];
  const cause = `${fitting.length} calls in progress are from ${from}; give each its own number, or use the call's id`;
  router.strays.add("several-calls", cause);
  throw new RequestError(409, cause);
}
