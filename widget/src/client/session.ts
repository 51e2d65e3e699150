// The chat in this tab: which conversation it is in, and what the visitor is in the middle of.
import { UNSENT } from "../shared/saved";
import type { Shell } from "../shared/shell";
import { fill, strings } from "../shared/strings";
import { Chats, describe, type EarlierChat } from "./chats";
import { Conversation, type Listener } from "./conversation";
import { Identity } from "./identity";
import { announce, countUnread } from "./news";
import type { Content } from "./outbox";
import type { Access, Chip, Mode, Turn } from "./types";

export class Session implements Listener {
  readonly identity: Identity;
  /** Undefined until it is known whose they are. */
  chats: Chats | undefined;
  conversation: Conversation | undefined;
  /** Counts conversations, so that each is drawn afresh. */
  serial = 0;
  isOpen: boolean;
  typed = "";
  searchesWeb = false;
  toast: { text: string } | undefined;

  constructor(
    readonly shell: Shell,
    private readonly draw: () => void,
  ) {
    this.isOpen = shell.inline;
    this.identity = new Identity(shell.saved, (isGood) => {
      this.followOtherTabs();
      if (isGood) this.conversation?.wake();
    });
    addEventListener("storage", () => this.followOtherTabs());
    addEventListener("online", () => this.conversation?.wake());
    document.addEventListener("visibilitychange", () => {
      this.followOtherTabs();
      this.conversation?.wake();
    });
  }

  get turn(): Turn | undefined {
    return this.conversation?.transcript.turn;
  }

  show(open: boolean): void {
    this.isOpen = open || this.shell.inline;
    this.followOtherTabs();
  }

  type(text: string): void {
    this.typed = text;
    this.chats?.current.set("typed", text);
    this.changed();
  }

  sendTyped(): void {
    const text = this.typed.trim();
    if (!text || !this.conversation) return;
    this.conversation.send(this.searchesWeb && this.canSearchWeb ? { text, web: true } : { text }, text);
    this.type("");
  }

  sendChip({ id, label }: Chip, onAnswer?: () => void): void {
    const isDoubleTap = this.conversation?.outbox.items.some(
      ({ content }) => "chip" in content && content.chip === id,
    );
    if (!isDoubleTap) this.conversation?.send({ chip: id }, label, onAnswer);
  }

  sendPhoto(photo: Blob): void {
    const limit = this.shell.appearance.max_photo_bytes;
    if (photo.size > limit) this.notify(fill(strings.photoTooLarge, { megabytes: limit / 1e6 }));
    else this.conversation?.send({ photo }, "");
  }

  async book(service?: string): Promise<void> {
    await this.identity.asking;
    await this.conversation?.opened;
    if (service) this.sendChip({ id: `service:${service}`, label: "" });
    else if (!this.isBooking) this.sendChip({ id: "book", label: strings.book });
  }

  get isBooking(): boolean {
    const step = this.turn?.step;
    return !!step && step !== "done";
  }

  /** Counts a switch that is still on its way. */
  get isAgent(): boolean {
    const switches = this.conversation?.outbox.items.flatMap(({ content }) =>
      "mode" in content ? content.mode : [],
    );
    return (switches?.at(-1) ?? this.turn?.mode ?? "ask") !== "ask";
  }

  /** Queued like a message, so that what is typed next is read in the new mode. */
  switchMode(mode: Mode, confirm = false): void {
    this.conversation?.send({ mode, confirm }, "");
  }

  cancelCase(onAnswer?: () => void): void {
    this.sendChip({ id: "cancel_case", label: strings.cancelCase }, onAnswer);
  }

  /** Not while booking, when what is typed is a name or an address rather than a question. */
  get canSearchWeb(): boolean {
    const isAsking = !!this.turn && !this.isAgent && !this.isBooking && !this.turn.staffed;
    return this.shell.appearance.web_search && isAsking;
  }

  toggleWeb(): void {
    this.searchesWeb = !this.searchesWeb;
    this.changed();
  }

  notify(text?: string): void {
    this.toast = text ? { text } : undefined;
    this.changed();
  }

  /** Goes to an earlier chat or a new one, in every tab. */
  switchChat(next?: EarlierChat): void {
    this.chats?.swap(this.conversation && describe(this.conversation), next);
    this.leave();
    this.followOtherTabs();
  }

  reset(): void {
    this.leave();
    this.identity.set(null);
  }

  changed(): void {
    queueMicrotask(() => {
      const { conversation } = this;
      this.shell.showUnread(conversation ? countUnread(conversation, this.isOpen && !document.hidden) : 0);
      this.draw();
      if (conversation) announce(conversation);
    });
  }

  refused(content: Content, reason: string): void {
    if ("text" in content) this.giveBack(content.text);
    this.notify(reason);
  }

  gone(): void {
    const unsent = this.conversation?.outbox.items ?? [];
    const texts = [...unsent.map(({ content }) => ("text" in content ? content.text : "")), this.typed];
    this.conversation?.end();
    this.conversation = undefined;
    this.switchChat();
    for (const text of texts) this.giveBack(text);
    this.notify(strings.chatEnded);
  }

  private giveBack(text: string): void {
    this.type([this.typed, text].filter(Boolean).join("\n"));
  }

  /** Storage says which conversation is the current one. A new one starts only when it will be seen or sent to. */
  private followOtherTabs(): void {
    const { identity, shell } = this;
    if (identity.isStale) return void identity.set(null);
    if (identity.user !== undefined && identity.user !== this.chats?.user) {
      if (this.chats) this.leave();
      this.chats = new Chats(shell.saved, identity.user);
    }
    const saved = this.chats?.current;
    const current = saved?.get<Access>("conversation");
    const own = this.conversation?.access;
    if (own && own.id !== current?.id) this.leave();
    const isWanted = current || saved?.within(UNSENT).names().length || (this.isOpen && !document.hidden);
    if (saved && isWanted && !this.conversation) {
      this.conversation = new Conversation(shell, saved, identity, this);
      this.typed ||= saved.get("typed") ?? "";
    }
    this.changed();
  }

  private leave(): void {
    this.conversation?.end();
    this.conversation = this.toast = undefined;
    this.typed = "";
    this.searchesWeb = false;
    this.serial++;
  }
}
