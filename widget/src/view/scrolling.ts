// Keeps the newest reply in view, unless the visitor has scrolled up to read.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** With less room than this, as above a phone's keyboard, the newest message matters more than the reply's start. */
const ROOMY_PIXELS = 360;
const MARGIN_PIXELS = 12;

const isAtEnd = (box: HTMLElement) => box.scrollHeight - box.scrollTop - box.clientHeight < MARGIN_PIXELS * 2;

export function useFollowing() {
  const scroller = useRef<HTMLElement>(null);
  const state = useRef({ isFollowing: true, top: 0, count: 0, firstNew: 0 }).current;
  const [hasMore, setMore] = useState(false);

  /** Scrolls to the end, but never past the start of what has just arrived. */
  function follow() {
    const box = scroller.current;
    if (!box?.clientHeight) return;
    const messages = [...box.querySelectorAll<HTMLElement>(".message")];
    if (messages.length > state.count) {
      state.firstNew = state.count || messages.length - 1;
      if (messages.at(-1)?.matches(".visitor")) state.isFollowing = true;
      setMore(!state.isFollowing);
    }
    state.count = messages.length;
    if (!state.isFollowing) return;
    const candidates = messages.slice(box.clientHeight < ROOMY_PIXELS ? -1 : state.firstNew);
    // Safety advice is shown first however little room there is.
    const start =
      messages.slice(state.firstNew).find((message) => message.querySelector(".notice")) ??
      candidates.find((message) => !message.matches(".visitor"));
    box.scrollTop = Math.max(box.scrollTop, start ? start.offsetTop - MARGIN_PIXELS : box.scrollHeight);
    state.top = box.scrollTop;
    setMore(!isAtEnd(box));
  }

  function onScroll() {
    const box = scroller.current;
    if (!box) return;
    if (isAtEnd(box)) resume();
    else if (box.scrollTop < state.top) state.isFollowing = false;
    state.top = box.scrollTop;
  }

  function resume() {
    state.isFollowing = true;
    setMore(false);
  }

  function jump() {
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
    scroller.current?.focus();
  }

  useLayoutEffect(follow);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const element of [scroller.current, scroller.current?.firstElementChild]) {
      if (element) observer.observe(element);
    }
    return () => observer.disconnect();
  }, []);

  return { scroller, onScroll, hasMore, jump };
}
