/** Small file systems for tests to fill. Mounting one takes Linux and root. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const canMount = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "tmpfs", tmpdir()]).status === 0;

/** Options for a test that mounts. CI has no root, so this skips there too. */
export const MOUNTS = canMount ? {} : { skip: "needs the right to mount a tmpfs" };

/** `size` is as for mount, such as `64k`. The disk is gone after the test `t`. */
export function smallDisk(t, size) {
  const path = mkdtempSync(join(tmpdir(), "dialbench-disk-"));
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${size}`, "tmpfs", path]);
  t.after(() => {
    execFileSync("umount", ["--lazy", path]);
    rmdirSync(path);
  });
  return {
    path,
    remount: (options) => execFileSync("mount", ["-o", `remount,${options}`, path]),
    fill() {
      try {
        for (;;) writeFileSync(join(path, "filler"), Buffer.alloc(2 ** 20), { flag: "a" });
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
  };
}
