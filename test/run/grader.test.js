import assert from "node:assert/strict";
import { test } from "node:test";
import { RunGrader } from "#src/run/grader";
import { eventsOf } from "../grade/calls-to-examine.js";
import { recordOf } from "../support/records.js";

const RUN = { packs: [], scenarios: [], settings: { toolTimeUncertaintyMs: 250 } };
const CLAIMS = eventsOf(["C: Please cancel my plan.", "A: I've cancelled your plan."]);
const WITH_A_TOOL = recordOf(eventsOf([["get_plan"]]));
const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);

test("a call is examined again, once, when tool calls prove to reach us, and keeps its grade", async () => {
  const grader = new RunGrader(RUN);
  const record = await grader.complete(recordOf(CLAIMS));
  const { grade } = record;
  assert.deepEqual([kindsOf(record), grader.isOwed(record)], [[], false]);
  grader.learnFrom(WITH_A_TOOL);
  assert.ok(grader.isOwed(record));
  await grader.complete(record);
  assert.deepEqual([kindsOf(record), grader.isOwed(record)], [["unbacked-claim"], false]);
  assert.equal(record.grade, grade);
});

test("a recording is not accused because a transcript in its folder has tool calls", async () => {
  const grader = new RunGrader(RUN);
  grader.learnFrom(WITH_A_TOOL);
  const recording = recordOf(CLAIMS, { source: { file: "call.wav", id: "call" }, agentSide: "right" });
  assert.deepEqual(kindsOf(await grader.complete(recording)), []);
});
