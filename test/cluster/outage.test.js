import assert from "node:assert/strict";
import { test } from "node:test";
import { BOOKINGS, QUICK, startNode, until } from "../server/served.js";
import { switchboard } from "../server/switchboard.js";
import { folderWith } from "../support/cli.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";

test("through an outage of PostgreSQL, each call keeps its result or is placed again", needsPostgres, async (t) => {
  const [postgres, board] = await Promise.all([startPostgres(), switchboard(t)]);
  const cwd = folderWith(t, BOOKINGS);
  const args = ["serve", "--agent", board.uri, "--pack", "bookings", ...QUICK];
  const server = await startNode(t, args, { cwd, env: { DIALBENCH_DATABASE_URL: postgres.url } });
  t.after(postgres.stop);
  const { body } = await server.send("POST", "/v1/runs", { agent: board.uri, pack: "bookings", repeat: 3 });
  await until(() => board.calls.filter(({ greeted }) => greeted).length === 3);

  const book = (call) => fetch(`${call.url}/tools/book_table`, { method: "POST", body: "{}" });
  const finish = (call) => book(call).then(() => call.over || call.hangUp());
  // One has done its work before the outage, one tries during it, and one waits until it is over.
  const [early, during, late] = board.calls;
  await book(early);
  await postgres.whileStopped(async () => {
    early.hangUp();
    await finish(during);
    await server.printed(/the database failed/);
  });
  board.onCall = finish;
  await finish(late);

  const { summary } = await server.endOf(body.id);
  assert.deepEqual(summary.calls, { attempted: 3, answered: 3, passed: 3, failed: 0, ungraded: 0 });
  assert.equal(summary.attempts.superseded, board.calls.length - 3);
});
