/** What dialbench knows of one vendor's platform. Each has a file or folder in vendors/, and a line in vendors/index.ts. */
import type { WebSocketProtocol } from "../line/websocket/framing.js";
import type { Dialect } from "./dialect.js";
import type { CallHistory } from "./past-call.js";

export interface Vendor {
  /** The targets that work, for an error message. */
  targets: string;
  sipServer?: SipServer;
  /** Completes a short target of the form host:port. */
  completeTarget?(address: string, line: WebSocketProtocol | undefined): string;
  /** The most calls at once that a new account allows. */
  concurrency?: number;
  /** Present where the vendor sends tool calls and post-call reports in a form of its own. */
  dialect?: Dialect;
  /** Present where the calls that the vendor has handled can be imported. */
  history?: CallHistory;
  /** A pack in the form that the vendor's API takes. No secret is ever written into it. */
  exportPack(policy: string, tools: ExportedTool[], settings: ExportSettings): object;
}

/** The vendor's own SIP address. */
export interface SipServer {
  host: string;
  /** The first is the default. */
  transports: string[];
  codecs: string[];
  /** What a short target may be. */
  user: RegExp;
}

export interface ExportSettings {
  /** Where the platform reaches dialbench. */
  url: string;
  /** Calls come through a carrier, which drops the X-Dialbench header. */
  byNumber: boolean;
}

export interface ExportedTool {
  name: string;
  description: string;
  parameters: { type: "object"; properties: Record<string, { description?: string }>; required: string[] };
}

export const BEARER_PLACEHOLDER = "Bearer <DIALBENCH_WEBHOOK_TOKEN>";
