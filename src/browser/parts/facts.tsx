import type { ComponentChildren } from "preact";

export type Fact = [name: string, value: ComponentChildren];

/** Names with their values. One whose value is undefined is left out. */
export function Facts({ facts, layout = "list" }: { facts: Fact[]; layout?: "list" | "strip" }) {
  return (
    <dl class={`facts ${layout}`}>
      {facts
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Headline figures, each as its name, its value and a note. */
export function Tiles({ tiles }: { tiles: string[][] }) {
  return (
    <dl class="card tiles">
      {tiles.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{value}</dd>
          <dd class="muted">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
