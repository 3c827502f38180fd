import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./button.js";

interface Props {
  question: string;
  /** The words on the button that goes ahead. */
  yes: string;
  busy: boolean | undefined;
  onYes(): void;
  onNo(): void;
}

/** Asks before what cannot be undone. Neither a double click nor a key that is held down can answer it. */
export function Confirmation({ question, yes, busy, onYes, onNo }: Props) {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const shown = panel.current;
    shown?.focus();
    return () => void (shown?.contains(document.activeElement) && opener?.focus());
  }, []);
  return (
    <div
      ref={panel}
      class="notice confirmation"
      role="alertdialog"
      aria-label={question}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && onNo()}
    >
      <p>{question}</p>
      <Button onClick={onNo}>Go back</Button>
      <Button class="primary" disabled={busy} onClick={({ detail }) => detail < 2 && onYes()}>
        {yes}
      </Button>
    </div>
  );
}
