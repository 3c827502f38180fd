import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { parseInput } from "#src/input/issues";

test("a value out of bounds is told in our words, unless its schema has its own", () => {
  for (const [schema, value, message] of [
    [z.int().min(1), 0, "must be at least 1"],
    [z.number().positive(), 0, "must be more than 0"],
    [z.int().max(1000), 1001, "must be at most 1000"],
    [z.string().min(1), "", "is empty"],
    [z.string().max(3), "four", "must have at most 3 characters"],
    [z.array(z.int()).min(2), [1], "must have at least 2 items"],
    [z.array(z.int()).length(1), [], "must have exactly 1 item"],
    [z.url(), "nowhere", "is not a valid url"],
    [z.union([z.int(), z.boolean()]), "a", "is not in a form that is allowed here"],
    [z.int().min(1, "needs a call"), 0, "needs a call"],
  ]) {
    assert.throws(() => parseInput(z.object({ field: schema }), { field: value }), { message: `field: ${message}` });
  }
});
