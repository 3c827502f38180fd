import assert from "node:assert/strict";
import { existsSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { lockFolder } from "#src/store/lock";
import { folderWith } from "../support/cli.js";

const OPTIONS = { staleMs: 60_000, onLost: assert.fail };

describe("a folder's lock", { concurrency: true }, () => {
  test("keeps a second holder out until it is released", async (t) => {
    const folder = folderWith(t, {});
    const unlock = await lockFolder(folder, OPTIONS);
    await assert.rejects(lockFolder(folder, OPTIONS), /another server or command is using it/);
    unlock();
    (await lockFolder(folder, OPTIONS))();
    assert.equal(existsSync(join(folder, "in-use")), false);
  });

  test("is taken from a holder that was killed, even one whose clock ran ahead", async (t) => {
    for (const touched of [new Date(0), new Date(Date.now() + 3_600_000)]) {
      const folder = folderWith(t, {});
      mkdirSync(join(folder, "in-use"));
      utimesSync(join(folder, "in-use"), touched, touched);
      (await lockFolder(folder, { ...OPTIONS, staleMs: 300 }))();
      assert.equal(existsSync(join(folder, "in-use")), false);
    }
  });

  test("tells a holder that lost it, who then leaves the new holder's alone", async (t) => {
    const folder = folderWith(t, {});
    const onLost = t.mock.fn();
    const unlock = await lockFolder(folder, { ...OPTIONS, onLost });
    utimesSync(join(folder, "in-use"), new Date(0), new Date(0));
    while (onLost.mock.callCount() === 0) await sleep(50);
    unlock();
    assert.equal(existsSync(join(folder, "in-use")), true);
  });
});
