const SHOWN_MS = 8000;
/** Screen readers announce a change to a status, but not what it held when the page loaded. */
const SETTLE_MS = 100;

let hiding: number | undefined;

/** Someone who has moved on to a field has no more use for it, and it may be lying over that field. */
export function dropNoticeOnTyping() {
  document.addEventListener("input", () => document.getElementById("notice")?.replaceChildren());
}

/** Says for a few seconds that something has been done. */
export function showNotice(text: string) {
  const notice = document.getElementById("notice");
  clearTimeout(hiding);
  setTimeout(() => notice?.replaceChildren(text), SETTLE_MS);
  hiding = setTimeout(() => notice?.replaceChildren(), SHOWN_MS);
}
