import { onHtmx } from "./htmx";

const NEAR_THE_END = 40;

/** Where the whole page scrolls, as on a phone, a chat opens at its end, stays there, and replying goes there. */
export function followTheEnd(refresher: HTMLElement) {
  const page = document.documentElement;
  let following = false;
  if (!location.hash) scrollTo(0, page.scrollHeight);
  document.addEventListener("submit", ({ target }) => {
    if (target === document.getElementById("reply")) scrollTo(0, page.scrollHeight);
  });
  onHtmx(refresher, "before:swap", () => {
    following = page.scrollHeight - scrollY - innerHeight < NEAR_THE_END;
  });
  onHtmx(refresher, "after:swap", () => following && scrollTo(0, page.scrollHeight));
}

/** For a reversed list, whose end is at 0. Sending with the form that the attribute names goes back there. */
export function returnOnSending(list: HTMLElement) {
  document
    .getElementById(list.dataset.returnsOn ?? "")
    ?.addEventListener("submit", () => list.scrollTo(0, 0));
}

/** Keeps a list where it was while its rows are opened one after another, with the current one in view. */
export function keepScroll(list: HTMLElement) {
  const key = `scroll:${list.dataset.keepsScroll}`;
  const current = [...list.querySelectorAll("[aria-current]")].pop();
  if (current) {
    list.scrollTop = Number(sessionStorage.getItem(key));
    const [row, frame] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollTop += Math.min(0, row.top - frame.top) + Math.max(0, row.bottom - frame.bottom);
  }
  addEventListener("pagehide", () => sessionStorage.setItem(key, String(list.scrollTop)));
}
