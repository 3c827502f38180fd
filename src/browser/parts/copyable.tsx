import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const SHOWN_MS = 2500;

interface Props {
  title: string;
  /** What the button calls the text. */
  what: string;
  text: string;
  children?: ComponentChildren;
}

export function Copyable({ title, what, text, children }: Props) {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page on plain HTTP has no clipboard.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setOutcome("Selected, for you to copy");
    }
  };
  return (
    <div class="copyable">
      <header>
        <h3>{title}</h3>
        <span class="muted" role="status">
          {outcome}
        </span>
        <button type="button" class="button" aria-label={`Copy the ${what}`} onClick={copy}>
          Copy
        </button>
      </header>
      {children && <p class="muted">{children}</p>}
      <pre ref={block}>{text}</pre>
    </div>
  );
}
