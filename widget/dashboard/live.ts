import { onHtmx } from "./htmx";

const RETRY_MS = 3000;
/** The server speaks every 20 seconds, so this much silence is a connection that died unnoticed. */
const SILENCE_MS = 50_000;
const POLL_MS = 1000;
const HIDDEN_REFRESH_MS = 60_000;

/**
 * Keeps the page's `data-live` regions current. On news from the server `refresher` fetches the page again, and
 * htmx changes only the nodes that differ, which leaves focus, selection and scrolling alone.
 */
export function stayLive(refresher: HTMLElement) {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  let polling: number | undefined;
  const refresh = () => refresher.dispatchEvent(new Event("refresh"));

  function reconnectIn(delay: number) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      refresh(); // A stream cannot say why it was refused. This finds out.
      connect();
    }, delay);
  }

  function connect() {
    stream?.close();
    // A browser allows a site six connections, which a few forgotten tabs would use up.
    if (document.hidden) return reconnectIn(HIDDEN_REFRESH_MS);
    reconnectIn(SILENCE_MS);
    stream = new EventSource(refresher.dataset.events ?? "");
    stream.onmessage = ({ data }) => {
      reconnectIn(SILENCE_MS);
      if (data === "changed") refresh();
    };
    stream.onerror = retry;
  }

  function retry() {
    stream?.close();
    reconnectIn(RETRY_MS);
  }

  // A form that removes what the page shows goes on to another page, which a reload would get in the way of.
  let isRedirected = false;
  onHtmx(document, "after:request", ({ response }) => {
    isRedirected ||= !!response?.headers.has("hx-redirect");
  });

  onHtmx(refresher, "finally:request", ({ response }) => {
    const status = response?.status;
    if (status === 401 || status === 404) {
      return isRedirected || document.querySelector("form.htmx-request") ? retry() : leave();
    }
    say("connection", status === 200 ? "" : "Reconnecting… This page may be out of date.");
    if (status !== 200) retry();
    // Progress is not announced, so it is asked for while any is on show.
    clearTimeout(polling);
    if (!document.hidden && document.querySelector("[data-polls]")) polling = setTimeout(refresh, POLL_MS);
  });

  /** The session has ended, or what the page shows is gone. Reloading says which. */
  function leave() {
    stream?.close();
    clearTimeout(timer);
    location.reload();
  }

  keepReaderInformed(refresher);
  document.addEventListener("visibilitychange", connect);
  connect();
}

function keepReaderInformed(refresher: HTMLElement) {
  const escalated = () => Number.parseInt(document.getElementById("escalated-count")?.textContent || "0", 10);
  const approvals = () => Number.parseInt(document.getElementById("approvals-count")?.textContent || "0", 10);
  let before = { escalated: 0, approvals: 0 };
  let focused: Element | null = null;

  onHtmx(refresher, "before:swap", () => {
    before = { escalated: escalated(), approvals: approvals() };
    focused = document.activeElement;
  });
  onHtmx(refresher, "after:swap", () => {
    document.title = document.title.replace(/^(\(\d+\) )?/, escalated() ? `(${escalated()}) ` : "");
    if (escalated() > before.escalated) say("announcer", `Chats waiting for a person: ${escalated()}.`);
    if (approvals() > before.approvals) say("announcer", `Waiting for your approval: ${approvals()}.`);
    // Some browsers drop focus from a row that has moved.
    if (focused instanceof HTMLElement && document.activeElement === document.body) {
      focused.focus({ preventScroll: true });
    }
  });
}

function say(id: string, text: string) {
  const status = document.getElementById(id);
  if (status && status.textContent !== text) status.textContent = text;
}
