// The contract between the launcher and the chat that it loads.
import type { Saved } from "./saved";
import type { Translation } from "./strings";

export interface Appearance {
  name: string;
  color: string;
  logo: string | null;
  theme: "auto" | "light" | "dark";
  phone: string | null;
  max_message_length: number;
  max_photo_bytes: number;
  web_search: boolean;
  agent: boolean;
  /** Of those that the business offers, the one for this visitor. */
  language: string;
}

type Token = string | null | undefined;

/** A signed-in user's token, or the host's way to get a fresh one. */
export type Credential = Token | (() => Token | Promise<Token>);

export interface Shell {
  root: ShadowRoot;
  /** The address under which this business's visitor routes live. */
  api: string;
  appearance: Appearance;
  translation?: Translation;
  saved: Saved;
  /** Part of the page, rather than floating over it. */
  inline: boolean;
  /** The script tag's attributes, which the page may change as the visitor moves about. */
  tag: DOMStringMap;
  close(): void;
  showUnread(count: number): void;
}

export interface MountedChat {
  show(open: boolean): void;
  book(service?: string): void;
  identify(credential: Credential): void;
  reset(): void;
}

/** Any script on the page can listen, so an event says only that something happened. */
export const tellHost = (name: "ready" | "open" | "close" | "booked" | "escalated" | "ticket") =>
  dispatchEvent(new Event(`deskbell:${name}`));

/** Unlike a style element, an adopted sheet needs no `unsafe-inline` in the host's policy. */
export function adoptStyles(root: ShadowRoot, css: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
