// One conversation with the server: starting or resuming it, sending to it, and listening to it.
import type { Saved } from "../shared/saved";
import type { Shell } from "../shared/shell";
import { launcherStrings, strings } from "../shared/strings";
import { Backoff } from "./backoff";
import { explain, hasStatus, isAgentOff, isPassing, type Options, Problem, request } from "./http";
import type { Identity } from "./identity";
import { Live } from "./live";
import { type Content, Outbox, type Unsent } from "./outbox";
import { asksForConsent, NO_QUESTION, questionOf, Transcript } from "./transcript";
import type { Access, Turn } from "./types";

export interface Listener {
  changed(): void;
  refused(content: Content, reason: string): void;
  /** The server no longer has this conversation. */
  gone(): void;
}

export class Conversation {
  readonly transcript = new Transcript();
  readonly outbox: Outbox;
  readonly live: Live;
  readonly opening = new Backoff();
  readonly opened: Promise<void>;
  readonly isResumed: boolean;
  access: Access | null;
  /** Why it has not opened yet. */
  trouble = "";
  /** The reply being written, so far. */
  draft = "";
  /** The server said so, and has not switched modes or run a case since. */
  agentIsOff = false;
  private greetingQuestion = NO_QUESTION;
  private readonly life = new AbortController();

  constructor(
    private readonly shell: Pick<Shell, "api" | "tag">,
    readonly saved: Saved,
    private readonly identity: Identity,
    private readonly listener: Listener,
  ) {
    const changed = () => listener.changed();
    this.access = saved.get("conversation");
    this.isResumed = !!this.access;
    this.live = new Live((signal, heard) => this.listen(signal, heard), changed);
    this.outbox = new Outbox(saved, this.life.signal, {
      deliver: (item) => this.deliver(item),
      refused: (item, error) => this.refused(item, error),
      changed,
    });
    this.opened = this.open();
    this.outbox.send();
  }

  send(content: Content, label: string, onAnswer?: () => void): void {
    this.outbox.add(content, label, this.transcript.question, onAnswer);
  }

  /** Calls one of this conversation's routes. */
  call<T>(path: string, options: Options = {}): Promise<T> {
    return this.request(`/${this.access?.id}${path}`, {
      ...options,
      headers: { ...options.headers, Authorization: `Bearer ${this.access?.token}` },
    });
  }

  /** Spares the visitor an email with a person's reply that they have read here. */
  async reportSeen(last_id: string): Promise<void> {
    const backoff = new Backoff();
    while (!this.life.signal.aborted && +last_id > (this.saved.get<number>("reported") ?? 0)) {
      try {
        await this.call("/seen", { method: "PUT", body: { last_id } });
        return this.saved.set("reported", +last_id);
      } catch (error) {
        if (!isPassing(error)) return;
        await backoff.wait(error);
      }
    }
  }

  /** Hidden tabs hang up, because a browser allows one host only six HTTP/1.1 connections over all its tabs. */
  wake(): void {
    this.opening.skip();
    this.outbox.backoff.skip();
    if (document.hidden || this.life.signal.aborted) this.live.stop();
    else if (this.transcript.turn) this.live.start();
  }

  end(): void {
    this.life.abort();
    this.live.stop();
  }

  private request<T>(path: string, options: Options): Promise<T> {
    return this.identity.sign((identity) =>
      request(`${this.shell.api}/conversations${path}`, {
        signal: this.life.signal,
        ...options,
        headers: { ...options.headers, ...identity },
      }),
    );
  }

  private async open(): Promise<void> {
    while (!this.transcript.turn && !this.life.signal.aborted) {
      try {
        await (this.access ? this.catchUp() : this.start());
      } catch (error) {
        this.trouble = explain(error);
        this.listener.changed();
        await this.opening.wait(error);
      }
    }
    this.wake();
  }

  private async start(): Promise<void> {
    const { saved } = this;
    const create = (timezone?: string) =>
      this.request<Turn & Access>("", {
        method: "POST",
        body: { timezone, language: launcherStrings.language },
      });
    // A browser may name a zone that the server does not know. The business's own will do then.
    const { id, token, ...turn } = await create(Intl.DateTimeFormat().resolvedOptions().timeZone).catch(
      (error) => (hasStatus(error, 422) ? create() : Promise.reject(error)),
    );
    // Another tab may have been quicker, and all tabs share one conversation.
    this.access = saved.get("conversation");
    if (this.access) return;
    this.access = { id, token };
    saved.set("conversation", this.access);
    this.greetingQuestion = questionOf(turn);
    this.receive(turn);
  }

  private catchUp(): Promise<void> {
    return this.call<Turn>("").then((turn) => this.receive(turn), this.noticeIfGone);
  }

  private listen(signal: AbortSignal, heard: () => void): Promise<unknown> {
    return this.call("/events", {
      signal,
      headers: { Accept: "text/event-stream", "Last-Event-ID": `${this.transcript.completeUntil}` },
      onEvent: (name, data) => {
        heard();
        if (name === "turn") this.receive(data as Turn);
      },
    }).catch(this.noticeIfGone);
  }

  private noticeIfGone = (error: unknown): never => {
    if (hasStatus(error, 404)) this.listener.gone();
    throw error;
  };

  private receive(turn: Turn): void {
    this.transcript.add(turn);
    this.trouble = "";
    if (turn.case) this.agentIsOff = false;
    this.listener.changed();
  }

  private async deliver({ client_id, question_id, content, onAnswer }: Unsent): Promise<void> {
    await this.opened;
    const stamp = { client_id, question_id: question_id ?? this.greetingQuestion };
    const { product, feature, category } = this.shell.tag;
    // A photo names no question: it is as welcome after the chat has moved on.
    const turn = await ("photo" in content
      ? this.call<Turn>(`/photos?client_id=${client_id}`, { method: "POST", body: content.photo })
      : "mode" in content
        ? this.call<Turn>("/mode", { method: "PUT", body: content })
        : this.post({ ...stamp, ...content, scope: { product, feature, category } }));
    if ("mode" in content) this.agentIsOff = false;
    this.receive(turn);
    // What was typed ahead of this reply goes on to the question that it asks, unless that is a yes to something unseen.
    if (!asksForConsent(turn)) this.outbox.readdress(question_id, questionOf(turn));
    onAnswer?.(turn);
  }

  private async post(body: object): Promise<Turn> {
    let streamed: Turn | undefined;
    const whole = await this.call<Turn | undefined>("/messages", {
      method: "POST",
      body,
      headers: { Accept: "text/event-stream, application/json" },
      onEvent: (name, data) => {
        const { text, status, detail, type } = data as { text: string; detail?: string } & Partial<Problem>;
        if (name === "problem") throw new Problem(status ?? 400, detail, type);
        if (name === "turn") streamed = data as Turn;
        if (name === "draft") this.draft = text;
        this.listener.changed();
      },
    }).finally(() => {
      this.draft = "";
    });
    const turn = whole ?? streamed;
    if (!turn) throw new Error("The reply was cut off");
    return turn;
  }

  private async refused(item: Unsent, error: unknown): Promise<void> {
    // If this fails too, the live stream catches up when it can.
    await this.catchUp().catch(() => {});
    if (this.life.signal.aborted) return;
    const movedOn = hasStatus(error, 409) && item.question_id !== this.transcript.question;
    this.agentIsOff ||= isAgentOff(error);
    // A banner says that the agent is off.
    this.listener.refused(item.content, movedOn ? strings.movedOn : isAgentOff(error) ? "" : explain(error));
  }
}
