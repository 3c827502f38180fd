const PATHS = {
  pass: "M3.5 8.5l3 3 6-7",
  fail: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  ungraded: "M4.5 8h7",
  play: "M5 3.5v9l7.5-4.5z",
  pause: "M5 3.5h1v9H5zM10 3.5h1v9h-1z",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  logo: "M2 7v2M5 4.5v7M8 2v12M11 5.5v5M14 7v2",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
