/** A server that places no calls, and two workers, on a real PostgreSQL. The tests follow one another. */
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { DINER, QUICK, shared, startNode, until, WEBHOOK_TOKEN } from "../server/served.js";
import { booksATable, report, switchboard } from "../server/switchboard.js";
import { folderWith } from "../support/cli.js";
import { needsPostgres, startPostgres } from "../support/postgres.js";

const NUMBERS = ["+14155550100", "+14155550101", "+14155550102"];
const AS_WEBHOOK = { authorization: `Bearer ${WEBHOOK_TOKEN}` };

const toolsIn = ({ events }) => events.flatMap(({ type, name }) => (type === "tool" ? name : []));

describe("two workers", needsPostgres, () => {
  const suite = shared(after);
  let postgres;
  let board;
  let server;
  let workers;
  let startWorker;

  before(async () => {
    [postgres, board] = await Promise.all([startPostgres(), switchboard(suite)]);
    suite.after(postgres.stop);
    const trunk = `{ uri: "${board.uri.replace("agent@", "")}", from: ${JSON.stringify(NUMBERS)}, callsPerSecond: 2 }`;
    const cwd = folderWith(suite, {
      ...DINER,
      "host.yaml": `name: host\ntarget: ${board.uri}\n`,
      "paid.yaml": `name: paid\ntarget: "+14155550123"\ntrunk: ${trunk}\n`,
    });
    const options = ["--agent", "host.yaml", "--agent", "paid.yaml", "--pack", "diner", ...QUICK];
    const start = (...args) =>
      startNode(suite, [...args, ...options], { cwd, env: { DIALBENCH_DATABASE_URL: postgres.url } });
    startWorker = () => start("worker", "--slots", 2, "--node-timeout", 12);
    [server, ...workers] = await Promise.all([start("serve", "--slots", 0), startWorker(), startWorker()]);
  });

  /** Starts a run, and waits until it has so many calls waiting to be hung up. */
  async function begin(request, waiting) {
    Object.assign(board, { calls: [], onCall: undefined });
    const { body } = await server.send("POST", "/v1/runs", {
      agent: "host",
      pack: "diner",
      only: ["book"],
      ...request,
    });
    await until(() => board.calls.filter(({ greeted }) => greeted).length >= waiting);
    return body.id;
  }

  const heldBy = (worker) => board.calls.filter(({ url, over }) => !over && url.startsWith(`${worker.url}/`));
  const callsOf = (run) => server.get(`/v1/runs/${run}/calls`);

  function finishAll() {
    board.onCall = booksATable;
    return Promise.all(board.calls.filter(({ greeted, over }) => greeted && !over).map(booksATable));
  }

  /** `hasten` spares the test the wait for its heartbeat to lapse. */
  async function silence(worker, signal, { hasten = true } = {}) {
    const held = heldBy(worker);
    worker.child.kill(signal);
    for (const call of held) call.over = true;
    await until(async () => {
      const lapsed = `update dialbench.nodes set expires_at = ${hasten ? "now()" : "expires_at"} where url = '${worker.url}' returning id`;
      return (await postgres.query(lapsed)).length === 0;
    });
    return held;
  }

  test("limits and numbers hold across them, and a tool call that reaches any node finds its call", async () => {
    const id = await begin({ agent: "paid", repeat: 5, concurrency: 5 }, 3);
    assert.ok(workers.every((worker) => heldBy(worker).length > 0));
    const nodes = [server, ...workers];
    for (const [index, { url }] of nodes.entries()) {
      for (const call of board.calls) {
        const mark = (how) => `${how} ${index} ${call.id}`;
        const toolCallList = [{ id: mark("vapi"), name: mark("vapi"), arguments: {} }];
        const message = {
          type: "tool-calls",
          toolCallList,
          call: { id: `v${call.id}`, customer: { number: call.from } },
        };
        const answers = await Promise.all([
          report(`${url}/v1/calls/${call.id}/events`, mark("id")),
          report(`${url}/v1/events?from=${call.from}`, mark("number"), { headers: AS_WEBHOOK }),
          fetch(`${url}/v1/vapi`, { method: "POST", headers: AS_WEBHOOK, body: JSON.stringify({ message }) }),
          report(`${url}/v1/events?from=${call.from}`, "no token"),
        ]);
        assert.deepEqual(
          answers.map(({ status }) => status),
          [202, 202, 200, 401],
        );
      }
      const spans = board.calls.map((call) => ({
        attributes: Object.entries({
          "gen_ai.operation.name": "execute_tool",
          "gen_ai.tool.name": `span ${index} ${call.id}`,
          "dialbench.call_id": call.id,
        }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
      }));
      const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
      assert.deepEqual(
        await (await fetch(`${url}/v1/traces`, { method: "POST", headers: AS_WEBHOOK, body })).json(),
        {},
      );
    }
    const marked = [...board.calls];
    await finishAll();
    assert.equal((await server.endOf(id)).completion, 1);

    for (const call of marked) {
      const sent = ["id", "number", "span", "vapi"].flatMap((how) =>
        nodes.map((_, index) => `${how} ${index} ${call.id}`),
      );
      assert.deepEqual(toolsIn(await server.get(`/v1/calls/${call.id}`)).sort(), ["book_table", ...sent]);
    }
    assert.deepEqual([marked.length, board.calls.length], [3, 5]);
    for (const { from, beside } of board.calls) {
      assert.ok(NUMBERS.includes(from) && beside.every((other) => other.from !== from));
    }
    // A busy machine can delay a call, but cannot let the nth go before its turn.
    const began = Date.parse((await server.get(`/v1/runs/${id}`)).startedAt);
    for (const [index, { atMs }] of board.calls.entries()) assert.ok(atMs - began >= index * 500);
    for (const { output } of nodes) assert.doesNotMatch(output.stderr, /attached to no call/);
  });

  test("a frozen worker's late result is refused, and it joins again", async () => {
    const id = await begin({ repeat: 3, concurrency: 3 }, 3);
    const lost = await silence(workers[0], "SIGSTOP");
    await finishAll();
    await server.endOf(id);
    workers[0].child.kill("SIGCONT");
    for (const call of lost) call.hangUp();
    await workers[0].printed(/a result came too late/);
    const calls = await callsOf(id);
    const passes = calls.filter(({ verdict }) => verdict === "pass");
    assert.deepEqual([calls.length, passes.length], [3 + lost.length, 3], JSON.stringify(calls));
    await until(async () => (await server.get("/v1/nodes")).length === 3);
  });

  test("with one killed mid-run, each planned call has exactly one result", async () => {
    const id = await begin({ repeat: 6, concurrency: 3 }, 3);
    const lost = await silence(workers[0], "SIGKILL", { hasten: false });
    assert.ok(lost.length > 0);
    await finishAll();
    const run = await server.endOf(id);
    assert.deepEqual([run.status, run.summary.calls.attempted, run.summary.completion], ["finished", 6, 1]);

    const calls = await callsOf(id);
    const results = calls.filter(({ scored }) => scored);
    assert.deepEqual(results.map(({ scenario }) => scenario.repeat).sort(), [1, 2, 3, 4, 5, 6]);
    const failures = calls.filter(({ scored }) => !scored).map(({ id, end, verdict }) => [id, end.by, verdict]);
    assert.deepEqual(failures.sort(), lost.map((call) => [call.id, "harness", "ungraded"]).sort());
    assert.equal(board.calls.length, 6 + lost.length);
    assert.ok(board.calls.every(({ beside }) => beside.length < 3));
    assert.deepEqual(
      await postgres.query("select from dialbench_queue.job where name like 'calls%' and state < 'completed'"),
      [],
    );
  });

  test("a call that is lost twice is not dialled a third time", async () => {
    const id = await begin({}, 1);
    const replacement = await startWorker();
    await silence(workers[1], "SIGKILL");
    await until(() => board.calls[1]?.greeted);
    await silence(replacement, "SIGKILL");
    const { summary, progress } = await server.endOf(id);
    assert.deepEqual(
      (await callsOf(id)).map(({ end, scored }) => [end.reason, scored]),
      [
        ["interrupted", false],
        ["harness-error", false],
      ],
    );
    assert.deepEqual([summary.calls.attempted, progress.done, board.calls.length], [1, 1, 2]);
  });
});
