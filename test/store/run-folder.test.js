import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileError } from "#src/input/read-file";
import { appendWhole } from "#src/input/write-file";
import { RunFolder } from "#src/store/run-folder";
import { dialbench, folderWith, startProgram } from "../support/cli.js";
import { MOUNTS, smallDisk } from "../support/disk.js";

async function startHolder(t, path) {
  const code = `import { RunFolder } from "${import.meta.resolve("#src/store/run-folder")}";
    await new RunFolder(process.argv[1]).lock();
    console.log("locked");
    setInterval(() => {}, 1000);`;
  const holder = startProgram(t, process.execPath, ["--input-type=module", "-e", code, path]);
  await holder.printed(/locked/);
  return holder;
}

test("a folder that a live process writes to is refused, and is free once that process is killed", async (t) => {
  const path = folderWith(t, { "chats.jsonl": "" });
  const holder = await startHolder(t, path);
  const message = `${path}: another server or command is using it`;
  await assert.rejects(new RunFolder(path).lock(), { name: "InputError", message });
  for (const args of [
    ["grade", path],
    ["import", join(path, "chats.jsonl"), "--out", path],
  ]) {
    const { code, stderr } = await dialbench(t, args);
    assert.deepEqual([code, stderr.trim()], [2, `error: ${message}`]);
  }
  holder.child.kill("SIGKILL");
  await holder.ended;
  await (await new RunFolder(path).lock()).close();
  assert.deepEqual(readdirSync(path), ["chats.jsonl"]);
});

test("a lock leaves no folder where nothing was written", async (t) => {
  const folder = new RunFolder(join(folderWith(t), "run"));
  await (await folder.lock()).close();
  assert.equal(existsSync(folder.path), false);
});

test("a full or read-only disk is named, and the earlier record stays whole", MOUNTS, async (t) => {
  const disk = smallDisk(t, "64k");
  const folder = new RunFolder(join(disk.path, "run"));
  await folder.saveRecord({ id: "a" });
  const large = { id: "a", text: "x".repeat(100_000) };
  const recording = { sent: new Int16Array(50_000), received: new Int16Array(50_000), sampleRateHz: 8000 };
  const failure = (cause) => ({ name: "HarnessError", message: `cannot write to ${folder.path}: ${cause}` });
  await assert.rejects(folder.saveRecord(large), failure("no space left on device"));
  await assert.rejects(folder.saveRun(large), failure("no space left on device"));
  await assert.rejects(folder.saveMedia("a", { recording }), failure("no space left on device"));
  disk.remount("ro");
  await assert.rejects(folder.saveRecord(large), failure("read-only file system"));
  await assert.rejects(folder.lock(), { message: `${folder.path}: read-only file system` });
  assert.deepEqual(readdirSync(folder.path, { recursive: true }).sort(), ["calls", "calls/a", "calls/a/record.json"]);
  assert.deepEqual(JSON.parse(readFileSync(join(folder.callFolder("a"), "record.json"))), { id: "a" });
});

test("a quota is named", () => {
  assert.equal(fileError("runs", { errno: -constants.errno.EDQUOT }).message, "runs: disk quota exceeded");
});

test("a line that does not fit on the disk is not left half appended", MOUNTS, async (t) => {
  const { path } = smallDisk(t, "8k");
  const file = join(path, "lines.jsonl");
  await appendWhole(file, "1\n");
  await assert.rejects(appendWhole(file, "2".repeat(20_000)), {
    message: `cannot write to ${path}: no space left on device`,
  });
  assert.equal(readFileSync(file, "utf8"), "1\n");
});
