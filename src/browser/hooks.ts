import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export function useWidth<Target extends HTMLElement>(): [RefObject<Target | null>, number] {
  const ref = useRef<Target>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}

/** Page-wide shortcuts, by `KeyboardEvent.key`. A key that the focused control has a use for is left to it. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    // A button that has the focus only because it was clicked has no claim on Space.
    let tabbing = true;
    const point = () => {
      tabbing = false;
    };
    const act = (event: KeyboardEvent) => {
      tabbing ||= event.key === "Tab";
      const action = latest.current[event.key];
      const owners = `input:not([type=range]), select${event.key === " " && tabbing ? ", button, summary" : ""}`;
      const taken = event.defaultPrevented || (event.target as Element).closest(owners);
      if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    const listening = new AbortController();
    addEventListener("keydown", act, { signal: listening.signal });
    addEventListener("pointerdown", point, { signal: listening.signal });
    return () => listening.abort();
  }, []);
}

/** Scrolls the enclosing `.scrolls` panel, and never the page, to show the element while `wanted`. */
export function useReveal<Target extends HTMLElement>(wanted: boolean): RefObject<Target | null> {
  const ref = useRef<Target>(null);
  useEffect(() => {
    const panel = ref.current?.closest(".scrolls");
    if (!wanted || !ref.current || !panel) return;
    const [inner, outer] = [ref.current.getBoundingClientRect(), panel.getBoundingClientRect()];
    if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
    panel.scrollTop += inner.top - outer.top - Math.max(0, (outer.height - inner.height) / 2);
  }, [wanted]);
  return ref;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · dialbench`;
  }, [title]);
}
