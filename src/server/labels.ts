/** Labelling a run's assertions blind, and checking its grader against the labels. */

import { z } from "zod";
import { InputError } from "../input/errors.js";
import { calibrate } from "../stats/calibration.js";
import { entriesOf } from "../stats/entries.js";
import { presentGrader } from "../stats/graders.js";
import { asksOfRows, type LabelTask, taskOf } from "../stats/label-tasks.js";
import { sheetOf } from "../stats/labels.js";
import { drawSample, gradedCalls } from "../stats/sample.js";
import { LABELS_FILE, labelsOf, saveLabel } from "../store/label-rows.js";
import { findRun } from "../store/run-list.js";
import { findCall } from "../store/run-rows.js";
import { type Api, type ApiParts, byId, bytesOf, describedAs, storedId, whole } from "./api.js";
import { label, labelTask } from "./shapes.js";

const about = describedAs("labels");
const labeller = z.string().trim().max(100).default("");

const newLabel = z.strictObject({
  call: storedId,
  assertion: z.string().max(300),
  label,
  labeller,
  note: z.string().max(2000).default(""),
});

export function labelRoutes(api: Api, { cluster: { database }, runs }: ApiParts): void {
  api.get(
    "/v1/runs/:id/label-tasks",
    about("A stratified sample of calls to label, with no verdict and no agent's name", {
      params: byId,
      querystring: z.object({ sample: whole(1, 10_000, 50), labeller }),
      response: { 200: z.array(labelTask) },
    }),
    async ({ params, query }) => {
      const stored = [await runs.load(params.id)];
      const own = (await labelsOf(database, params.id)).filter((each) => each.labeller === query.labeller);
      const given = new Map(own.map((each) => [`${each.call} ${each.assertion}`, each.label]));
      const tasks: LabelTask[] = [];
      for (const call of drawSample(gradedCalls(entriesOf(stored), presentGrader(stored)), query.sample)) {
        // The cache keeps no call's rows.
        tasks.push(
          taskOf(asksOfRows(call) ? { ...call, record: (await findCall(database, call.record.id)).record } : call),
        );
      }
      return tasks.map(({ statements, ...task }) => ({
        ...task,
        statements: statements.map((each) => ({ ...each, label: given.get(`${task.call} ${each.assertion}`) })),
      }));
    },
  );

  api.post(
    "/v1/runs/:id/labels",
    about("Label an assertion, in place of that labeller's last", { params: byId, body: newLabel }),
    async ({ params, body }, reply) => {
      const { rows, record } = await findCall(database, body.call);
      if (rows.id !== params.id) throw new InputError("call: is another run's");
      if (!record.grade?.assertions.some(({ id }) => id === body.assertion)) {
        throw new InputError("assertion: is not one of that call's");
      }
      await saveLabel(database, params.id, body);
      return reply.code(204).send();
    },
  );

  api.get(
    "/v1/runs/:id/labels",
    about("The labels, as the file that calibrate --labels reads", {
      params: byId,
      response: { 200: bytesOf("text/csv", LABELS_FILE) },
    }),
    async ({ params: { id } }, reply) => {
      await findRun(database, id);
      const csv = sheetOf(await labelsOf(database, id));
      return reply.type("text/csv; charset=utf-8").send(csv);
    },
  );

  api.get(
    "/v1/runs/:id/calibration",
    about("The grader against the labels, as calibrate --json prints it", { params: byId }),
    async ({ params: { id } }) => {
      const stored = [await runs.load(id)];
      const labels = await labelsOf(database, id);
      if (labels.length === 0) throw new InputError("this run has no labels yet");
      const placed = labels.map((each, index) => ({ ...each, place: `${LABELS_FILE}: row ${index + 2}` }));
      return calibrate(stored, presentGrader(stored), placed);
    },
  );
}
