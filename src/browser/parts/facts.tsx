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
