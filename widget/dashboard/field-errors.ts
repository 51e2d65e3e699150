/** Puts the server's error about one field beside that field. */
const ID = "field-error";

/** What the error goes under, where it would be squeezed, or become part of the label, right after the field. */
const GROUPS =
  ".period, .chips, .checks, .ticks, .reply, .search, :is(.cells, .pairs, .offered):has(> label.field)";

/** Returns false if the form shows no such field. The name of a list or a row stands for its first field. */
export function showFieldError(form: HTMLElement, name: string, text: string): boolean {
  const fields = form.querySelectorAll<HTMLInputElement>("input:not([type=hidden]), select, textarea");
  const field = [...fields].find((each) => each.name === name || each.name.startsWith(`${name}.`));
  if (!field) return false;
  for (const fold of document.querySelectorAll("details")) if (fold.contains(field)) fold.open = true;
  if (!field.getClientRects().length) return false;

  clearFieldError(document.body);
  const error = document.createElement("p");
  Object.assign(error, { id: ID, className: ID, role: "alert", textContent: text });
  const label = field.closest("label");
  const group = (label ?? field).parentElement;
  (group?.matches(GROUPS) ? group : (label ?? field)).after(error);
  field.setAttribute("aria-invalid", "true");
  describe(field, [...descriptions(field), ID]);
  field.focus({ preventScroll: true });
  error.scrollIntoView({ block: "center" });
  return true;
}

/** Does nothing unless the field with the error is `scope`, or is inside it. */
export function clearFieldError(scope: Element) {
  const field = document.querySelector(`[aria-describedby~=${ID}]`);
  if (field && !scope.contains(field)) return;
  document.getElementById(ID)?.remove();
  if (!field) return;
  field.removeAttribute("aria-invalid");
  describe(
    field,
    descriptions(field).filter((id) => id !== ID),
  );
}

function descriptions(field: Element): string[] {
  return field.getAttribute("aria-describedby")?.split(" ") ?? [];
}

function describe(field: Element, ids: string[]) {
  if (ids.length) field.setAttribute("aria-describedby", ids.join(" "));
  else field.removeAttribute("aria-describedby");
}
