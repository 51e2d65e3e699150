import { onHtmx } from "../htmx";
import { showNotice } from "../notice";
import { canOverrule, causeOf, withdrawAnyway } from "../problems";
import { type Block, type Column, localeOf, type Sheet } from "./sheet";

const part = (id: string) => document.getElementById(id) as HTMLElement;

/** Asks before a dropped booking is moved. `settle` is called when that is over, whatever came of it. */
export function moveDialog(settle: (moved: boolean) => void) {
  const dialog = part("moving") as HTMLDialogElement;
  const form = dialog.querySelector("form") as HTMLFormElement;

  onHtmx(form, "after:request", (exchange) => {
    if (canOverrule(exchange)) return;
    const moved = exchange.response?.status === 200;
    showNotice(moved ? JSON.parse(exchange.text ?? "").notice : `Not moved. ${causeOf(exchange)}`);
    dialog.close(moved ? "moved" : "");
  });
  dialog.addEventListener("close", () => settle(dialog.returnValue === "moved"));

  return function ask(sheet: Sheet, block: Block, seconds: number, column?: Column) {
    if (!block.movable) return;
    const { booking, was, email } = block.movable;
    // Counting in UTC keeps the browser's own clock changes out of it.
    const start = new Date(Date.parse(`${block.movable.start}Z`) + seconds * 1000);
    const [date, time] = start.toISOString().slice(0, 16).split("T");
    form.reset();
    const from = sheet.columns.find(({ id }) => id === block.column);
    const people = { staff: column?.key, instead_of: from?.key };
    for (const [name, value] of Object.entries({ booking, was, date, time, ...people })) {
      (form.elements.namedItem(name) as HTMLInputElement).value = value ?? "";
    }
    const when = start.toLocaleString(localeOf(sheet), {
      timeZone: "UTC",
      dateStyle: "full",
      timeStyle: "short",
    });
    part("moving-who").textContent = block.title ?? "";
    part("moving-to").textContent = `To ${when}${column ? `, with ${column.name}` : ""}`;
    for (const id of ["with-email", "without-email"]) {
      // Disabled too, or the box that is out of sight would be sent.
      const box = part(id) as HTMLFieldSetElement;
      box.hidden = box.disabled = (id === "with-email") !== Boolean(email);
    }
    form.querySelector(".problem")?.replaceChildren();
    withdrawAnyway(form.querySelector("[data-anyway]") as HTMLElement);
    dialog.returnValue = "";
    dialog.showModal();
  };
}
