import { plural } from "../format.js";
import { Rows } from "../parts/value.js";

const LINE = /^(?:\[(.*?)\] )?(?:(agent|caller|tool):? )?(.*)$/;
const TABLE = /^Table (.*?) after the call: (\[.*\])$/;

/** The same text as the sheet that `calibrate --sample` writes, with its times, speakers and tables picked out. */
export function LabelTranscript({ text }: { text: string }) {
  const lines = text.split("\n");
  return (
    <>
      <ol class="script">{lines.map((line, index) => !TABLE.test(line) && <Line key={index} line={line} />)}</ol>
      {lines.map((line) => {
        const [, name, json] = TABLE.exec(line) ?? [];
        if (!json) return null;
        const rows = JSON.parse(json);
        return (
          <section key={name} class="table padded" aria-label={`Table ${name}`}>
            <h3>
              <code>{name}</code> <span class="muted">has {plural(rows.length, "row")} after the call</span>
            </h3>
            {rows.length > 0 && <Rows rows={rows} />}
          </section>
        );
      })}
    </>
  );
}

function Line({ line }: { line: string }) {
  const [, time, who, rest] = LINE.exec(line) ?? [];
  return (
    <li>
      <time>{time}</time>
      <span>{who && <span class={`tag ${who}`}>{who}</span>}</span>
      {who === "tool" ? <code>{rest}</code> : <span class={who ? "" : "muted"}>{rest}</span>}
    </li>
  );
}
