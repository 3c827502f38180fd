import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { OwnLabelTask } from "../../server/shapes.js";
import type { Label } from "../../stats/labels.js";
import { integer, plural } from "../format.js";
import { useKeys } from "../hooks.js";
import { Agreement } from "./agreement.js";
import { ShareBar } from "./bars.js";
import { Button } from "./button.js";
import { useAction, useRecording } from "./hooks.js";
import { LabelSaver } from "./label-saver.js";
import { LabelTranscript } from "./label-transcript.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

const CHOICES = [
  { label: "pass", key: "p", name: "Pass", tone: "pass" },
  { label: "fail", key: "f", name: "Fail", tone: "fail" },
  { label: "unsure", key: "u", name: "Unsure", tone: "ungraded" },
] as const;

const KEYS = { P: "pass", F: "fail", U: "unsure", "↑ ↓": "statement", "← →": "call" };

interface Props {
  server: Server;
  /** The run's path in the API. */
  path: string;
  tasks: OwnLabelTask[];
  labeller: string;
}

export function Labelling({ server, path, tasks, labeller }: Props) {
  const [, redraw] = useState({});
  const saver = useMemo(() => new LabelSaver(server, path, labeller, () => redraw({})), []);
  const items = useMemo(
    () => tasks.flatMap((task) => task.statements.map((each) => ({ ...each, call: task.call, task }))),
    [],
  );
  // Not state, since keys can come faster than the page is drawn.
  const cursor = useRef(items.find(({ label }) => !label) ?? items[0]);
  const audio = useRef<HTMLAudioElement>(null);
  const download = useAction(server);
  const task = cursor.current?.task;
  const recording = useRecording(server, task?.inText ? undefined : task?.call);

  const moveTo = (item: typeof cursor.current) => {
    cursor.current = item ?? cursor.current;
    redraw({});
  };
  const moveStatements = (by: number) => {
    const from = cursor.current;
    moveTo(from && items[items.indexOf(from) + by]);
    if (cursor.current?.task === from?.task) requestAnimationFrame(revealCurrent);
  };
  const moveCalls = (by: number) => {
    const wanted = cursor.current && tasks[tasks.indexOf(cursor.current.task) + by];
    moveTo(items.find((item) => item.task === wanted));
  };
  // Only a key moves on. After a click the page stands still, so that the next click finds the button it was aimed at.
  const giveByKey = (label: Label["label"]) => () => {
    if (cursor.current) saver.give(cursor.current, label);
    moveStatements(1);
  };
  useKeys({
    ...Object.fromEntries(
      CHOICES.flatMap(({ key, label }) => [key, key.toUpperCase()].map((each) => [each, giveByKey(label)])),
    ),
    ArrowUp: () => moveStatements(-1),
    ArrowDown: () => moveStatements(1),
    ArrowLeft: () => moveCalls(-1),
    ArrowRight: () => moveCalls(1),
    " ": () => (audio.current?.paused ? audio.current.play().catch(() => {}) : audio.current?.pause()),
  });
  useLayoutEffect(() => void scrollTo(0, 0), [task]);

  if (!task) return null;
  const done = items.filter((item) => saver.labelOf(item)).length;
  const shown = items.filter((item) => item.task === task);
  const place = tasks.indexOf(task);
  const isLast = place === tasks.length - 1;
  return (
    <>
      <div class="actions">
        <b role="status">
          {integer(done)} of {plural(items.length, "statement")}
        </b>
        <ShareBar share={done / items.length} name="Statements labelled" />
        <Button
          disabled={done === 0 || saver.isSaving}
          onClick={() => download.run(() => server.download(`${path}/labels`, "labels.csv"))}
        >
          Save labels.csv
        </Button>
      </div>
      <div class="columns labelling">
        <section class="card" aria-label="Transcript">
          <h2>
            Call {place + 1} of {tasks.length}
            {/* biome-ignore lint/a11y/useMediaCaption: the transcript stands below it */}
            {recording && "url" in recording && <audio ref={audio} src={recording.url} controls />}
            {recording && "problem" in recording && <span class="muted">{recording.problem}</span>}
          </h2>
          <LabelTranscript key={task.call} text={task.transcript} />
        </section>
        <div class="answers">
          <section class="card" aria-label="Statements">
            <h2>
              Statements
              <span class="actions">
                <Button aria-label="Previous call" disabled={place === 0} onClick={() => moveCalls(-1)}>
                  Previous
                </Button>
                <Button
                  aria-label="Next call"
                  class={!isLast && shown.every((item) => saver.labelOf(item)) ? "primary" : ""}
                  disabled={isLast}
                  onClick={() => moveCalls(1)}
                >
                  Next
                </Button>
              </span>
            </h2>
            <ol class="statements">
              {shown.map((item) => (
                <li
                  key={`${item.call} ${item.assertion}`}
                  aria-current={item === cursor.current}
                  onFocusIn={() => moveTo(item)}
                >
                  <p>{item.statement}</p>
                  {CHOICES.map(({ label, key, name, tone }) => (
                    <Button
                      key={label}
                      class={tone}
                      aria-pressed={saver.labelOf(item) === label}
                      aria-keyshortcuts={key}
                      onClick={() => saver.give(item, label)}
                    >
                      {name}
                    </Button>
                  ))}
                </li>
              ))}
            </ol>
            <p class="muted padded shortcuts">
              {Object.entries(task.inText ? KEYS : { ...KEYS, Space: "listen" }).map(([keys, what]) => (
                <span key={keys}>
                  <kbd>{keys}</kbd> {what}
                </span>
              ))}
            </p>
          </section>
          <Problem text={saver.problem ?? download.error?.message} />
          {done === items.length && !saver.isSaving && <Agreement server={server} path={path} />}
        </div>
      </div>
    </>
  );
}

const revealCurrent = () =>
  document.querySelector(".statements [aria-current=true]")?.scrollIntoView({ block: "nearest" });
