// The chat's frame: a window in the corner, the whole screen on a phone, or a part of the page.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Session } from "../client/session";
import { readableOn, textOn } from "../shared/color";
import { fill, launcherStrings } from "../shared/strings";
import { Chat } from "./Chat";
import { useMedia, useVisibleArea } from "./hooks";
import { focusChat, onEscape, trapTab } from "./keyboard";

/** A little past the theme's least favourable surface in tokens.css, so that the accent reads on all of them. */
const HARDEST_SURFACE = { light: "#e4e6ea", dark: "#3c4048" };

/** To the page's shortcut handlers, typing in a shadow root does not look like typing in a field. */
const keepFromPage = (event: Event) => event.stopPropagation();

export function Panel({ session, openings }: { session: Session; openings: number }) {
  const { appearance, inline, root, close, tag } = session.shell;
  const { isOpen, serial } = session;
  const dialog = useRef<HTMLDialogElement>(null);
  const prefersDark = useMedia("(prefers-color-scheme: dark)");
  // The hosted page holds nothing else, so there too the chat can make way for a phone's keyboard.
  const isFullScreen = useMedia("(width < 640px), (height < 480px)") && (!inline || "hosted" in tag);
  const visibleArea = useVisibleArea();
  const theme = appearance.theme === "auto" ? (prefersDark ? "dark" : "light") : appearance.theme;

  useLayoutEffect(() => {
    dialog.current?.close();
    if (isOpen && isFullScreen) dialog.current?.showModal();
    else if (isOpen) dialog.current?.show();
  }, [isOpen, isFullScreen]);

  useLayoutEffect(() => {
    if (isOpen && openings) focusChat(root);
  }, [openings, isFullScreen]);

  const frame = {
    class: `panel ${theme} ${isFullScreen ? "full-screen" : inline ? "inline" : "floating"}`,
    "aria-label": fill(launcherStrings.chatWith, { name: appearance.name }),
    style: {
      ...visibleArea,
      "--brand": appearance.color,
      "--on-brand": textOn(appearance.color),
      "--accent": readableOn(HARDEST_SURFACE[theme], appearance.color),
    },
    onKeyUp: keepFromPage,
    onKeyPress: keepFromPage,
    onKeyDown(event: KeyboardEvent) {
      keepFromPage(event);
      if (inline) return;
      onEscape(event, close);
      if (isFullScreen) trapTab(event);
    },
    children: <Chat key={serial} session={session} />,
  };
  // A phone's back gesture cancels a modal dialog. So does a file chooser's cancel event, if let through.
  const onCancel = (event: Event) => event.target === dialog.current && close();
  return inline ? <section {...frame} /> : <dialog ref={dialog} onCancel={onCancel} {...frame} />;
}
