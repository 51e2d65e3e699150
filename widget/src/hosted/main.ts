// hosted.js: what the chat's own page and its preview need, so that the widget itself need not know of them.
import { keepStorageInHistory } from "./storage";

/** Marks every request as a preview's. */
function sendPass(pass: string) {
  const plain = fetch;
  window.fetch = (url, options) => {
    const headers = new Headers(options?.headers);
    headers.set("X-Deskbell-Preview", pass);
    return plain(url, { ...options, headers });
  };
}

const pass = document.currentScript?.dataset.preview;
if (pass === undefined) keepStorageInHistory();
else sendPass(pass);
