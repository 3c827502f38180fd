/** One call while it is in progress: what has been said and done so far, and its sound. */
import { z } from "zod";
import { RequestError } from "../input/request-error.js";
import { audioStretch, eventsSoFar } from "../store/live-call.js";
import { type Api, type ApiParts, byId, describedAs, whole } from "./api.js";

const about = describedAs("calls");
const LARGEST = 2 ** 31 - 1;

export function liveCallRoutes(api: Api, { cluster: { database }, audio }: ApiParts): void {
  api.get(
    "/v1/calls/:id/live/events",
    about("The events of a call in progress", {
      params: byId,
      querystring: z.object({ after: whole(0, LARGEST, 0) }),
      response: { 200: eventsSoFar },
    }),
    async ({ params: { id }, query: { after } }) => {
      const [call] = await database.query<{ run: string }>("select run from dialbench.live_calls where id = $1", [id]);
      if (!call) throw new RequestError(404, "no call with this id is in progress");
      // The data is not cast to JSON, since PostgreSQL's refuses some of what an agent may say.
      const rows = await database.query<{ revision: number; data: string }>(
        `select revision, data from dialbench.events
          where run = $1 and revision > $2 and type = 'call.event' and starts_with(data, $3) order by revision`,
        [call.run, after, JSON.stringify({ call: id }).slice(0, -1)],
      );
      return { events: rows.map(({ data }) => JSON.parse(data).event), last: rows.at(-1)?.revision ?? after };
    },
  );

  api.get(
    "/v1/calls/:id/live/audio",
    about("The latest sound of a call in progress. With no `from`, it only says where to begin.", {
      params: byId,
      querystring: z.object({ from: whole(0, LARGEST, LARGEST) }),
      response: { 200: audioStretch },
    }),
    ({ params, query }) => audio.stretchOf(params.id, query.from),
  );
}
