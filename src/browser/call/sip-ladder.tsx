import { nameOf, type SipMessage } from "../../report/moments.js";
import { useReveal } from "../hooks.js";
import type { Inspection } from "./inspection.js";

export function SipLadder({ call }: { call: Inspection }) {
  const messages = call.record.sip ?? [];
  const peers = [...new Set(messages.map(({ peer }) => peer))];
  return (
    <div class="ladder">
      <div class="ends">
        <b>{call.record.source ? "Caller" : "dialbench"}</b>
        <b>{peers.length === 1 ? peers[0] : `${peers.length} peers`}</b>
      </div>
      {messages.map((message, index) => (
        <MessageRow key={index} call={call} message={message} index={index} namesPeer={peers.length > 1} />
      ))}
    </div>
  );
}

function MessageRow(props: { call: Inspection; message: SipMessage; index: number; namesPeer: boolean }) {
  const { call, message, index } = props;
  const open = index === call.message;
  const { long, failed } = nameOf(message);
  const repeated = call.record.sip?.findIndex(({ text }) => text === message.text) !== index;
  const remarks = [/\n\r?\nv=0/.test(message.text) && "SDP", repeated && "again", props.namesPeer && message.peer];
  return (
    <div ref={useReveal<HTMLDivElement>(open)}>
      <button
        type="button"
        class={`rung ${message.direction} ${failed ? "fail" : ""}`}
        aria-expanded={open}
        title={message.direction}
        onClick={() => call.openMessage(open ? undefined : index)}
      >
        <time>{(message.atMs / 1000).toFixed(3)} s</time>
        <span class="arrow">
          <code>{long}</code> <span class="muted">{remarks.filter(Boolean).join(", ")}</span>
        </span>
      </button>
      {open && <pre>{message.text.trimEnd()}</pre>}
    </div>
  );
}
