// What has arrived that the visitor, or the host's page, has not been told of.
import { AWAITED } from "../shared/saved";
import { tellHost } from "../shared/shell";
import type { Conversation } from "./conversation";

export function countUnread({ saved, transcript }: Conversation, isReading: boolean): number {
  const seen = saved.get<number>("seen") ?? 0;
  const unread = transcript.messages.filter(({ id, role }) => role !== "visitor" && +id > seen);
  if (isReading && unread.length) saved.set("seen", Number(unread.at(-1)?.id));
  return isReading ? 0 : unread.length;
}

/** How far the host has been told is saved, so that a reload or another tab does not tell it again. */
export function announce({ saved, transcript: { turn, messages } }: Conversation): void {
  const [told, wasEscalated] = saved.get<[number, boolean]>("told") ?? [0];
  if (!turn || +turn.last_id <= told) return;
  const isEscalated = turn.status === "escalated";
  saved.set("told", [+turn.last_id, isEscalated]);
  if (isEscalated || turn.staffed || (turn.case && turn.case.waiting_for !== "visitor"))
    saved.set(AWAITED, 1);
  else saved.remove(AWAITED);
  for (const { id, card } of messages) {
    if (+id > told && card?.type === "booking" && !card.moved) tellHost("booked");
    if (+id > told && card?.type === "ticket") tellHost("ticket");
  }
  if (isEscalated && !wasEscalated) tellHost("escalated");
}
