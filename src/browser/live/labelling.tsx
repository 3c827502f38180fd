import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { OwnLabelTask } from "../../server/shapes.js";
import type { Label } from "../../stats/labels.js";
import { integer, plural } from "../format.js";
import { useKeys } from "../hooks.js";
import { Agreement } from "./agreement.js";
import { Button } from "./button.js";
import { useRecording } from "./hooks.js";
import { Problem } from "./problem.js";
import { ProgressBar } from "./progress.js";
import type { Server } from "./server.js";

const CHOICES = [
  { label: "pass", key: "p", name: "Pass", tone: "pass" },
  { label: "fail", key: "f", name: "Fail", tone: "fail" },
  { label: "unsure", key: "u", name: "Unsure", tone: "ungraded" },
] as const;

const KEYS = { "↑ ↓": "statement", "← →": "call" };

interface Props {
  server: Server;
  /** The run's path in the API. */
  path: string;
  tasks: OwnLabelTask[];
  labeller: string;
}

export function Labelling({ server, path, tasks, labeller }: Props) {
  const items = useMemo(() => tasks.flatMap((task) => task.statements.map((each) => ({ ...each, task }))), [tasks]);
  const [labels, setLabels] = useState(() => items.map(({ label }) => label));
  const [at, setAt] = useState(() => Math.max(0, labels.indexOf(undefined)));
  const [unsaved, setUnsaved] = useState(0);
  const [problem, setProblem] = useState<string>();
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  // Keys can come faster than the page is drawn.
  const cursor = useRef(at);
  const audio = useRef<HTMLAudioElement>(null);
  const task = items[at]?.task;
  const recording = useRecording(server, task?.inText ? undefined : task?.call);

  const moveTo = (index: number) => {
    if (!items[index]) return;
    cursor.current = index;
    setAt(index);
  };
  const moveCalls = (by: number) => {
    const current = items[cursor.current];
    const wanted = current && tasks[tasks.indexOf(current.task) + by];
    moveTo(items.findIndex((item) => item.task === wanted));
  };
  const give = (index: number, label: Label["label"]) => {
    const { task: { call } = {}, assertion } = items[index] ?? {};
    const show = (shown: typeof label | undefined) => setLabels((all) => all.with(index, shown));
    show(label);
    setUnsaved((count) => count + 1);
    // In turn, so that a correction cannot overtake the label that it corrects.
    saving.current = saving.current
      .then(() => server.post(`${path}/labels`, { call, assertion, label, labeller }))
      .catch((error: Error) => {
        show(undefined);
        setProblem(`A label was not saved, so its statement is open again: ${error.message}`);
      })
      .finally(() => setUnsaved((count) => count - 1));
    moveTo(Math.min(index + 1, items.length - 1));
  };
  useKeys({
    ...Object.fromEntries(
      CHOICES.flatMap(({ key, label }) =>
        [key, key.toUpperCase()].map((each) => [each, () => give(cursor.current, label)]),
      ),
    ),
    ArrowUp: () => moveTo(cursor.current - 1),
    ArrowDown: () => moveTo(cursor.current + 1),
    ArrowLeft: () => moveCalls(-1),
    ArrowRight: () => moveCalls(1),
    " ": () => (audio.current?.paused ? audio.current.play().catch(() => {}) : audio.current?.pause()),
  });
  useEffect(
    () => document.querySelector(".statements [aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [at],
  );

  if (!task) return null;
  const done = labels.filter(Boolean).length;
  return (
    <>
      <div class="actions labelled">
        <b role="status">
          {integer(done)} of {plural(items.length, "statement")}
        </b>
        <ProgressBar progress={{ planned: items.length, done, passed: done, active: 0 }} />
        <Button disabled={done === 0} onClick={() => server.download(`${path}/labels`, "labels.csv")}>
          Save labels.csv
        </Button>
      </div>
      <Problem text={problem} />
      {done === items.length && unsaved === 0 && <Agreement server={server} path={path} />}
      <div class="columns labelling">
        <section class="card" aria-label="Transcript">
          <h2>
            Call {tasks.indexOf(task) + 1} of {tasks.length}
            {/* biome-ignore lint/a11y/useMediaCaption: the transcript stands below it */}
            {recording && "url" in recording && <audio ref={audio} src={recording.url} controls />}
          </h2>
          <Transcript key={task.call} text={task.transcript} />
        </section>
        <section class="card" aria-label="Statements">
          <h2>
            Statements
            <span class="muted shortcuts">
              {Object.entries(task.inText ? KEYS : { ...KEYS, Space: "listen" }).map(([keys, what]) => (
                <span key={keys}>
                  <kbd>{keys}</kbd> {what}
                </span>
              ))}
            </span>
          </h2>
          <ol class="statements">
            {items.map(
              (item, index) =>
                item.task === task && (
                  <li key={index} aria-current={index === at}>
                    <p>{item.statement}</p>
                    {CHOICES.map(({ label, key, name, tone }) => (
                      <button
                        key={label}
                        type="button"
                        class={`button ${tone}`}
                        aria-pressed={labels[index] === label}
                        aria-keyshortcuts={key}
                        onClick={() => give(index, label)}
                      >
                        {name} {index === at && <kbd class="optional">{key.toUpperCase()}</kbd>}
                      </button>
                    ))}
                  </li>
                ),
            )}
          </ol>
        </section>
      </div>
    </>
  );
}

/** The same text as the sheet that `calibrate --sample` writes, with its times and speakers picked out. */
function Transcript({ text }: { text: string }) {
  return (
    <ol class="script">
      {text.split("\n").map((line, index) => {
        const [, time, who, rest] = /^(?:\[(.*?)\] )?(?:(agent|caller|tool):? )?(.*)$/.exec(line) ?? [];
        return (
          <li key={index}>
            <time>{time}</time>
            <span>{who && <span class={`tag ${who}`}>{who}</span>}</span>
            {who === "tool" ? <code>{rest}</code> : <span class={who ? "" : "muted"}>{rest}</span>}
          </li>
        );
      })}
    </ol>
  );
}
