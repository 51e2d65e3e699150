// widget.js: draws the button, gives the page `window.Deskbell`, and fetches the chat on first use.
import { AWAITED, CURRENT, savedFor, UNSENT, USER } from "../shared/saved";
import { type Appearance, adoptStyles, type Credential, type MountedChat, tellHost } from "../shared/shell";
import { launcherStrings, type Translation } from "../shared/strings";
import { createButton } from "./button";
import css from "./launcher.css";

declare global {
  interface Window {
    Deskbell?: {
      open(): Promise<void>;
      close(): void;
      book(service?: string): Promise<void>;
      identify(credential: Credential): void;
      reset(): void;
    };
  }
}

function install(script: HTMLScriptElement): void {
  const tag = script.dataset;
  const { business, inline, language } = tag;
  const api = new URL(`api/v1/${business}`, script.src).href;
  const saved = savedFor(api);
  const host = document.createElement("deskbell-widget");
  const root = host.attachShadow({ mode: "open" });
  let button: ReturnType<typeof createButton> | undefined;
  let chat: MountedChat | undefined;
  let opener: Element | null | undefined;
  let credential: Credential;
  let translation: Translation | undefined;
  let isOpen = false;
  let isShown = false;

  const appear = once(async () => {
    const wanted = encodeURIComponent(language || document.documentElement.lang || navigator.language);
    const response = await fetch(`${api}/widget?language=${wanted}`, { credentials: "omit" });
    if (!response.ok) throw new Error(`Deskbell: ${api}/widget answered ${response.status}`);
    const appearance: Appearance = await response.json();
    if (appearance.language !== "en") {
      // If this fails, English buttons are better than no chat.
      translation = await fetch(
        new URL(`widget/strings/${appearance.language}?v=${CHAT_VERSION}`, script.src),
      )
        .then((answer) => answer.json())
        .catch(console.error);
      Object.assign(launcherStrings, translation?.launcher);
    }
    if (document.readyState === "loading") {
      await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
    }
    const parent = document.querySelector(inline ?? "body");
    if (!parent) throw new Error(`Deskbell: nothing matches data-inline="${inline}"`);
    host.lang = launcherStrings.language;
    adoptStyles(root, css);
    parent.append(host);
    if (!inline) button = createButton(root, appearance, () => (isOpen ? close() : open()));
    return appearance;
  });

  const load = once(async (attempt) => {
    // import() needs no Trusted Types policy. Browsers remember a failed one, so each attempt has its own address.
    const address = new URL(`widget/chat.js?v=${CHAT_VERSION}.${attempt}`, script.src).href;
    const appearance = await appear();
    const { mount }: typeof import("../chat") = await import(address);
    const showUnread = (count: number) => button?.showUnread(count);
    chat = mount({ root, api, appearance, translation, saved, inline: !!inline, tag, close, showUnread });
    chat.identify(credential);
  });

  async function open(): Promise<void> {
    if (document.activeElement !== host) opener = document.activeElement;
    isOpen = true;
    button?.show("loading");
    try {
      await load();
    } catch (error) {
      console.error(error);
      isOpen = false;
      button?.show("failed");
      return;
    }
    show();
  }

  function show(): void {
    button?.show(isOpen ? "open" : "closed");
    chat?.show(isOpen);
    if (isShown === isOpen || inline) return;
    isShown = isOpen;
    tellHost(isOpen ? "open" : "close");
  }

  function close(): void {
    const hadFocus = document.activeElement === host;
    isOpen = false;
    show();
    if (hadFocus) {
      button?.element.focus();
      (opener as HTMLElement | null)?.focus();
    }
    opener = null;
  }

  async function book(service?: string): Promise<void> {
    await open();
    chat?.book(service);
  }

  function identify(given: Credential): void {
    credential = given;
    // Signs the other tabs out too.
    if (!given) saved.remove(USER);
    chat?.identify(given);
  }

  function reset(): void {
    credential = null;
    saved.remove(USER); // First, or another tab could see the chat go and start a new one for the same user.
    saved.clear();
    chat?.reset();
  }

  window.Deskbell = { open, close, book, identify, reset };

  document.addEventListener("click", async (event) => {
    const trigger = (event.target as Element).closest?.<HTMLAnchorElement>("[data-deskbell]");
    if (!trigger) return;
    event.preventDefault();
    await (trigger.dataset.deskbell === "book" ? book(trigger.dataset.service) : open());
    if (!chat && trigger.href) location.assign(trigger.href);
  });

  // A message still to send, or a reply still to come, cannot wait for a click.
  const hasWork =
    inline ||
    saved.names().some((name) => name.includes(CURRENT + UNSENT) || name.endsWith(CURRENT + AWAITED));
  (hasWork ? load() : appear()).catch(console.error);
  tellHost("ready");
}

/** Runs the work once, or again after it failed. */
function once<T>(work: (attempt: number) => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  let attempts = 0;
  return () => {
    result ??= work(attempts++).catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

if (!window.Deskbell) install(document.currentScript as HTMLScriptElement);
