/** Where the reader was on each page, so that coming back finds it as it was left. */
import { useLayoutEffect, useState } from "preact/hooks";

const places = new Map<string, { y: number; link?: { href: string; nth: number } }>();
const kept = new Map<string, unknown>();

const linksTo = (href: string) =>
  [...document.querySelectorAll<HTMLAnchorElement>("main a")].filter((a) => a.href === href);

/** A page is drawn only once its data has come, which is too late for the browser to scroll it. */
export function usePlace(page: string): void {
  useLayoutEffect(() => {
    const place = places.get(page) ?? { y: 0 };
    places.set(page, place);
    history.scrollRestoration = "manual";
    scrollTo(0, place.y);
    if (place.link) linksTo(place.link.href)[place.link.nth]?.focus({ preventScroll: true });
    const note = ({ target }: Event) => {
      place.y = scrollY;
      const link = target instanceof Element && target.closest<HTMLAnchorElement>("main a");
      if (link) place.link = { href: link.href, nth: linksTo(link.href).indexOf(link) };
    };
    const listening = new AbortController();
    for (const name of ["scroll", "click"]) addEventListener(name, note, { signal: listening.signal });
    return () => listening.abort();
  }, [page]);
}

/** State that outlives its page. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState({});
  const set = (value: Value) => {
    kept.set(key, value);
    redraw({});
  };
  return [kept.has(key) ? (kept.get(key) as Value) : initial, set];
}
