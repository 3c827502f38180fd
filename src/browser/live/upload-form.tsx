import { useRef, useState } from "preact/hooks";
import type { ImportOffer, PackEntry } from "../../server/shapes.js";
import type { RunEntry } from "../../store/run-entry.js";
import { integer, plural } from "../format.js";
import { Icon } from "../parts/icon.js";
import { hrefOf } from "../route.js";
import { ShareBar } from "./bars.js";
import { Button } from "./button.js";
import { useAction } from "./hooks.js";
import { Problem } from "./problem.js";
import type { Server } from "./server.js";

/** A run folder, as the server exports it. It has a route of its own, and holds its grades already. */
const ARCHIVE = ".tar";
const MB = 2 ** 20;

const isArchive = ({ name }: File) => name.toLowerCase().endsWith(ARCHIVE);
const isSame = (a: File, b: File) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;
const sizeOf = (bytes: number) =>
  bytes < MB ? `${integer(Math.ceil(bytes / 1024))} KB` : `${(bytes / MB).toFixed(1)} MB`;

/** What the server would refuse, found before a byte is sent. */
function objectionTo(files: File[], { extensions, maxMb, maxFiles }: ImportOffer): string | undefined {
  if (files.some(isArchive)) return files.length > 1 ? "Upload a run folder by itself." : undefined;
  const odd = files.find(({ name }) => !extensions.some((end) => name.toLowerCase().endsWith(end)));
  if (odd)
    return `The file ${odd.name} is of no kind that dialbench reads. Its name must end in ${extensions.join(", ")}.`;
  if (files.length > maxFiles) return `An upload holds at most ${plural(maxFiles, "file")}.`;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return bytes > maxMb * MB
    ? `The files come to ${sizeOf(bytes)}. This server takes ${integer(maxMb)} MB at a time.`
    : undefined;
}

export function UploadForm({ server, offer, packs }: { server: Server; offer: ImportOffer; packs: PackEntry[] }) {
  const [files, setFiles] = useState<File[]>([]);
  const [sent, setSent] = useState(0);
  const upload = useAction(server);
  const cancel = useRef(new AbortController());
  const objection = objectionTo(files, offer);
  const archive = files.find(isArchive);
  const choose = (chosen: File[]) => {
    upload.forget();
    setFiles(chosen);
  };

  const send = async (form: HTMLFormElement) => {
    cancel.current = new AbortController();
    const { signal } = cancel.current;
    setSent(0);
    try {
      if (archive) {
        const { id } = await server.upload<RunEntry>("v1/runs/import", archive, signal, setSent);
        return location.assign(hrefOf({ run: id }));
      }
      await server.upload("v1/imports", bodyOf(form, files), signal, setSent);
      setFiles((all) => all.filter((file) => !files.includes(file)));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    upload.run(() => send(form));
  };
  return (
    <form class="card padded form" aria-label="Upload" onSubmit={submit}>
      <DropZone
        offer={offer}
        onFiles={(more) => choose([...files, ...more.filter((a) => !files.some((b) => isSame(a, b)))])}
      />
      {files.length > 0 && (
        <ul class="chosen" aria-label="Chosen files">
          {files.map((file, index) => (
            <li key={index}>
              <span class="preview">{file.name}</span>
              <span class="muted">{sizeOf(file.size)}</span>
              <button
                type="button"
                class="control"
                aria-label={`Remove ${file.name}`}
                disabled={upload.busy}
                onClick={() => choose(files.filter((each) => each !== file))}
              >
                <Icon name="fail" />
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="form start">
        {!archive && <Options offer={offer} packs={packs} />}
        <Button type="submit" class="primary" disabled={files.length === 0 || objection !== undefined || upload.busy}>
          Import {files.length > 0 && plural(files.length, "file")}
        </Button>
      </div>
      {upload.busy && (
        <div class="actions">
          <span class="muted">Sending</span>
          <ShareBar share={sent} name="Sent" />
          <Button onClick={() => cancel.current.abort()}>Stop sending</Button>
        </div>
      )}
      <Problem text={objection ?? upload.error?.message} />
    </form>
  );
}

function bodyOf(form: HTMLFormElement, files: File[]): FormData {
  const body = new FormData(form);
  for (const [name, value] of new URLSearchParams(String(body.get("grading")))) body.set(name, value);
  body.delete("grading");
  for (const file of files) body.append("file", file);
  return body;
}

/** The file input covers it unseen, and takes a click, a key or a drop. */
function DropZone({ offer, onFiles }: { offer: ImportOffer; onFiles(files: File[]): void }) {
  const [isOver, setOver] = useState(false);
  return (
    <div class={`drop ${isOver ? "over" : ""}`}>
      <b>Drop files here, or choose them</b>
      <p class="muted">
        Packet captures, two-channel recordings, chat transcripts, calls from Vapi, Retell or ElevenLabs, or an exported
        run
      </p>
      <p class="muted">
        <code>{[...offer.extensions, ARCHIVE].join(" ")}</code> · up to {integer(offer.maxMb)} MB
      </p>
      <input
        type="file"
        aria-label="Files"
        multiple
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </div>
  );
}

function Options({ offer, packs }: { offer: ImportOffer; packs: PackEntry[] }) {
  const option = (choice: { scenario: string; pack?: string }) => (
    <option key={choice.scenario} value={String(new URLSearchParams(choice))}>
      {choice.scenario}
    </option>
  );
  return (
    <>
      <label>
        Grade by
        <select name="grading">
          <option value="">No scenario: findings only</option>
          {offer.scenarios.map((scenario) => option({ scenario }))}
          {packs.map(({ name, scenarios }) => (
            <optgroup key={name} label={name}>
              {scenarios.map(({ id }) => option({ pack: name, scenario: id }))}
            </optgroup>
          ))}
        </select>
      </label>
      <label>
        The agent
        <select name="agentSide">
          <option value="">Answered, or is on the right</option>
          <option value="calling">Placed the call (captures)</option>
          <option value="left">Is on the left (recordings)</option>
        </select>
      </label>
      {offer.transcribes && (
        <label>
          Speech
          <select name="transcribe">
            <option value="true">Time and transcribe it</option>
            <option value="false">Only time it (faster)</option>
          </select>
        </label>
      )}
    </>
  );
}
