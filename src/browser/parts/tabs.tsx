import type { ComponentChildren } from "preact";

export interface Tab<Name> {
  name: Name;
  count?: number | undefined;
  content: ComponentChildren;
}

interface Props<Name> {
  tabs: Tab<Name>[];
  open: Name;
  onOpen(name: Name): void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<Name extends string>({ tabs, open, onOpen }: Props<Name>) {
  const step = (event: KeyboardEvent, from: number) => {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    const siblings = (event.target as Element).parentElement?.querySelectorAll("button");
    const next = siblings?.[(from + by + tabs.length) % tabs.length];
    next?.focus();
    next?.click();
  };
  return (
    <>
      <div class="tabs" role="tablist">
        {tabs.map(({ name, count }, index) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === open}
            tabIndex={name === open ? 0 : -1}
            onClick={() => onOpen(name)}
            onKeyDown={(event) => step(event, index)}
          >
            {name} {count ? <span class="count">{count}</span> : null}
          </button>
        ))}
      </div>
      <div key={open} class="scrolls padded" role="tabpanel" aria-label={open}>
        {tabs.find(({ name }) => name === open)?.content}
      </div>
    </>
  );
}
