// The shapes in docs/site-developers/visitor-api.md.

export interface Chip {
  id: string;
  label: string;
  start?: string;
  opens?: "days" | "photo" | "review" | null;
  primary?: boolean;
  url?: string;
}

export interface Row {
  label: string;
  value: string;
}

export interface Draft {
  title: string;
  description: string;
}

export interface Details {
  type: "summary" | "booking" | "fix" | "draft" | "ticket";
  title: string;
  rows?: Row[];
  steps?: string[];
  draft?: Draft;
  moved?: boolean;
}

export type Card =
  Details | { type: "notice"; title: string } | { type: "photo"; photo: string } | { type: "progress" };

export interface Source {
  id: string;
  title: string;
  kind: "entry" | "web";
  url: string | null;
}

export interface SourceText {
  id: string;
  title: string;
  html: string;
  url: string | null;
}

export type Rating = "up" | "down";

export interface Message {
  id: string;
  role: "visitor" | "assistant" | "staff";
  text: string;
  client_id?: string | null;
  at: string;
  chips?: Chip[];
  card?: Card | null;
  sources?: Source[];
  feedback?: Rating | "open" | null;
  staff_name?: string | null;
}

export type InputHint = "text" | "name" | "email" | "phone" | "address" | "photo";

export type Mode = "ask" | "agent";

export interface Turn {
  mode: Mode | "ticket_review";
  case: { title: string; waiting_for: "visitor" | "tool" | "approval" | "evidence" } | null;
  staffed: boolean;
  staff_name?: string | null;
  /** Chosen when the chat began, so perhaps not the page's any more. */
  language: string;
  status: "open" | "escalated" | "resolved";
  step: string | null;
  question_id: string | null;
  input: InputHint;
  last_id: string;
  received?: Message | null;
  messages: Message[];
}

/** What opens one conversation. */
export interface Access {
  id: string;
  token: string;
}

export interface Day {
  date: string;
  weekday: string;
  day: string;
  label: string;
  times: Chip[];
}

export interface Week {
  title: string;
  zone: string | null;
  previous: string | null;
  next: string | null;
  days: Day[];
}
