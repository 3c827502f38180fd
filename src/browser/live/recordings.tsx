import type { ComponentChildren } from "preact";
import { Recordings } from "../clips.js";
import type { Server } from "./server.js";

/** Lets the clips of the page inside it play from the server. */
export function WithRecordings({ server, children }: { server: Server; children: ComponentChildren }) {
  const recordingOf = (_run: string, call: string) => server.objectUrl(`v1/calls/${encodeURIComponent(call)}/audio`);
  return <Recordings.Provider value={recordingOf}>{children}</Recordings.Provider>;
}
