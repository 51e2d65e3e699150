const PICKER = "dialog[data-inserts-into]";

/** A dialog of saved replies: typing narrows it, arrows move, and choosing one puts it in the reply box. */
export function watchSavedReplies() {
  const picker = document.querySelector<HTMLDialogElement>(PICKER);
  const box = document.getElementById(picker?.dataset.insertsInto ?? "");
  if (!picker || !(box instanceof HTMLTextAreaElement)) return;
  // Looked up each time, because a refresh may have changed what is inside.
  const search = () => picker.querySelector("input");
  const choices = () => [...picker.querySelectorAll<HTMLButtonElement>("li button")];
  const shown = () => choices().filter((choice) => !choice.closest("[hidden]"));

  const narrow = () => {
    const words = fold(search()?.value ?? "").split(/\s+/);
    for (const choice of choices()) {
      const text = fold(`${choice.querySelector("strong")?.textContent} ${choice.value}`);
      choice.closest("li")?.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
    }
    picker.querySelector("[role=status]")?.replaceChildren(shown().length ? "" : "No saved reply matches.");
  };

  const insert = (text: string) => {
    picker.close();
    box.focus();
    const needsSpace = /\S$/.test(box.value.slice(0, box.selectionStart));
    box.setRangeText(needsSpace ? ` ${text}` : text, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };

  box.addEventListener("beforeinput", (event) => {
    if (event.data !== "/" || box.value || !choices().length) return;
    event.preventDefault();
    picker.showModal();
  });
  picker.addEventListener("input", narrow);
  picker.addEventListener("close", () => {
    const field = search();
    if (field) field.value = "";
    narrow();
  });
  picker.addEventListener("click", ({ target }) => {
    const choice = (target as Element).closest<HTMLButtonElement>("li button");
    if (choice) insert(choice.value);
  });
  picker.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const stops: (HTMLElement | null)[] = [search(), ...shown()];
    const at = stops.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else return;
    event.preventDefault();
  });
}

/** Capitals and accents do not matter to a search. */
function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
