import { clearFieldError, showFieldError } from "./field-errors";
import { type Exchange, onHtmx } from "./htmx";
import { canOverrule, causeOf, fieldOf, UNREACHABLE, wasAlreadySent, withdrawAnyway } from "./problems";

/** Shows an error in the form that caused it, and asks before unsaved writing is left behind. */
export function watchForms() {
  const unsaved = new Set<Element | null>();
  document.addEventListener("input", ({ target }) => {
    const form = (target as Element).closest("form[data-warns-unsaved]");
    if (form) unsaved.add(form);
    clearFieldError((target as Element).closest(".chips, .checks, .ticks") ?? (target as Element));
    // Overruling one rule is no consent for whatever another time would break.
    const offer = (target as Element).closest("form")?.querySelector<HTMLElement>("[data-anyway]");
    if (offer && (target as Element).closest("#what, #times")) withdrawAnyway(offer);
  });
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.dataset.maxBytes) checkSize(target);
  });
  // Closing a dialog is choosing not to save it. While it was open, refreshes passed it by.
  document.addEventListener(
    "close",
    ({ target }) => {
      unsaved.delete((target as Element).querySelector("form"));
      if ((target as Element).matches("[data-live]")) refresh();
    },
    true,
  );
  document.addEventListener("reset", ({ target }) => renewId(target as HTMLElement));
  addEventListener("beforeunload", (event) => {
    if (unsaved.size) event.preventDefault();
  });
  // A field that is tucked away cannot show why the browser refused it.
  document.addEventListener(
    "invalid",
    ({ target }) => (target as Element).closest("details")?.setAttribute("open", ""),
    true,
  );

  document.addEventListener("keydown", sendOnEnter);

  const sent = new WeakMap<Element, string | undefined>();
  onHtmx(document, "before:request", (exchange) => {
    sent.set(exchange.sourceElement, exchange.sourceElement.querySelector("textarea")?.value);
    clearFieldError(exchange.sourceElement);
    showProblem(exchange, "");
  });
  onHtmx(document, "error", (exchange) => showProblem(exchange, UNREACHABLE));
  onHtmx(document, "after:request", (exchange) => {
    const [form, status] = [exchange.sourceElement, exchange.response?.status ?? 0];
    if ((status && status < 400) || wasAlreadySent(exchange)) renewId(form);
    if (status >= 400) return offerAnyway(exchange) || showError(exchange);
    const stillWriting = status === 204 && carryOn(form, sent.get(form));
    if (!stillWriting) unsaved.delete(form);
  });
}

/** After a write that stays on its page. Returns what was typed while it was under way, which is kept. */
function carryOn(form: HTMLElement, sent = ""): string | undefined {
  const box = form.querySelector("textarea");
  if (box?.value.startsWith(sent)) box.value = box.value.slice(sent.length);
  form.closest("dialog")?.close();
  refresh();
  return box?.value;
}

/** What the form sends next is new to the server, even if it says the same. */
function renewId(form: HTMLElement) {
  const id = form.matches("form") && form.querySelector<HTMLInputElement>("[name=client_id]");
  if (id) id.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function refresh() {
  document.getElementById("refresher")?.dispatchEvent(new Event("refresh"));
}

/** Not on a touch keyboard, which has no other way to a new line, nor while a word is being composed. */
function sendOnEnter(event: KeyboardEvent) {
  const box = event.target;
  if (!(box instanceof HTMLTextAreaElement) || box.dataset.sendsOnEnter === undefined) return;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  if (matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  box.form?.requestSubmit();
}

/** A text area has no line numbers, so the line that an error names is selected. */
function showLine(box: HTMLTextAreaElement, line: number) {
  const lines = box.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  box.focus({ preventScroll: true });
  box.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  box.scrollTop = (line - 3) * Number.parseFloat(getComputedStyle(box).lineHeight);
}

/** A rule that the owner may overrule is named beside the box that does so. */
function offerAnyway(exchange: Exchange): boolean {
  const offer = exchange.sourceElement.querySelector<HTMLElement>("[data-anyway]");
  if (!offer || !canOverrule(exchange)) return false;
  offer.hidden = false;
  offer.querySelector("[role=alert]")?.replaceChildren(causeOf(exchange));
  offer.querySelector("input")?.focus();
  return true;
}

/** Spares a long upload that the server would refuse. */
function checkSize(input: HTMLInputElement) {
  const limit = Number(input.dataset.maxBytes);
  const tooLarge = (input.files?.[0]?.size ?? 0) > limit;
  input.setCustomValidity(
    tooLarge ? `This file is larger than ${limit / 1e6} MB. Please choose a smaller one.` : "",
  );
}

/** Beside its field if it is about one, and otherwise at the top of the form. */
function showError(exchange: Exchange) {
  const field = fieldOf(exchange);
  if (field && showFieldError(exchange.sourceElement, field, causeOf(exchange))) return;
  showProblem(exchange, causeOf(exchange));
}

function showProblem({ sourceElement }: Exchange, text: string) {
  const problem = sourceElement.querySelector(".problem");
  problem?.replaceChildren(text);
  if (text) problem?.scrollIntoView({ block: "center" });
  const box = sourceElement.querySelector<HTMLTextAreaElement>("[data-shows-line]");
  const line = /, line (\d+):/.exec(text)?.[1];
  if (box && line) showLine(box, Number(line));
}
