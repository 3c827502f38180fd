import type { ComponentProps } from "preact";

/** A disabled one keeps the focus, so that someone at the keyboard does not lose their place. */
export function Button({ disabled, onClick, class: classes = "", ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      class={`button ${classes}`}
      aria-disabled={Boolean(disabled)}
      onClick={disabled ? (event) => event.preventDefault() : onClick}
      {...props}
    />
  );
}
