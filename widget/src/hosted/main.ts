// hosted.js: what the chat's own page and its preview need, so that the widget itself need not know of them.
import { keepChatOnServer } from "./storage";

/** Marks every request as a preview's. */
function sendPass(pass: string) {
  const plain = fetch;
  window.fetch = (url, options) => {
    const headers = new Headers(options?.headers);
    headers.set("X-Deskbell-Preview", pass);
    return plain(url, { ...options, headers });
  };
}

const { preview, business = "", browser = "", chat = "null" } = document.currentScript?.dataset ?? {};
if (preview === undefined) keepChatOnServer(business, browser, JSON.parse(chat));
else sendPass(preview);
