import type { Exchange } from "./htmx";

export const UNREACHABLE = "We couldn’t reach Deskbell. Check your connection and try again.";

function problemOf({
  response,
  text,
}: Exchange): { type: string; detail: string; field?: string } | undefined {
  const ours = response?.headers.get("content-type")?.startsWith("application/problem+json");
  return ours && text ? JSON.parse(text) : undefined;
}

export const causeOf = (exchange: Exchange) => problemOf(exchange)?.detail ?? UNREACHABLE;

export const fieldOf = (exchange: Exchange) => problemOf(exchange)?.field;

export const canOverrule = (exchange: Exchange) =>
  problemOf(exchange)?.type === "/problems/against-the-rules";

export const wasAlreadySent = (exchange: Exchange) => problemOf(exchange)?.type === "/problems/already-sent";

export function withdrawAnyway(offer: HTMLElement) {
  offer.hidden = true;
  (offer.querySelector("input") as HTMLInputElement).checked = false;
}
