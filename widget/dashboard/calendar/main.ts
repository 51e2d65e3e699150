// The calendar's page. The server puts what to draw in a live element, so it is kept current like any other.
import { createCalendar, Interaction, ResourceTimeGrid } from "@event-calendar/core";
import { showNotice } from "../notice";
import { blockOf, contentOf, eventsOf } from "./blocks";
import { moveDialog } from "./moving";
import { localeOf, type Sheet } from "./sheet";

const SLOT_MINUTES = 15;
const DAY_SECONDS = 86_400;

const frame = document.getElementById("calendar") as HTMLElement;
const source = document.getElementById("sheet") as HTMLElement;
const read = (): Sheet => JSON.parse(source.dataset.sheet ?? "");

let sheet = read();
/** While a booking is in the air, news waits: redrawing would take it out of the owner's hand. */
let moving = false;

const days = Object.keys(sheet.days);
const isWeek = days.length > 1;
const alone = sheet.columns.length === 1;
frame.toggleAttribute("data-alone", alone);

/** Today opens at the present. Other days open past the spare hour before the first opening. */
const firstHour = !isWeek && sheet.now.startsWith(`${days[0]}`) ? Number(sheet.now.slice(11, 13)) - 1 : 0;

function changeable() {
  return {
    date: Object.keys(sheet.days)[0],
    resources: sheet.columns.map(({ id, name }) => ({ id, title: name })),
    slotMinTime: sheet.hours[0] * 3600,
    slotMaxTime: sheet.hours[1] * 3600,
    events: eventsOf(sheet),
  };
}

function redraw() {
  if (moving) return;
  const focused = (document.activeElement as HTMLElement).dataset.block;
  const before = changeable();
  sheet = read();
  for (const [name, value] of Object.entries(changeable())) {
    const key = name as keyof typeof before;
    // Setting the date scrolls, so only what differs is set. The events may have been dragged.
    if (key === "events" || JSON.stringify(value) !== JSON.stringify(before[key]))
      calendar.setOption(key, value);
  }
  if (focused) {
    setTimeout(() =>
      frame.querySelector<HTMLElement>(`[data-block="${focused}"]`)?.focus({ preventScroll: true }),
    );
  }
}

const ask = moveDialog((moved) => {
  moving = false;
  if (moved) document.getElementById("refresher")?.dispatchEvent(new Event("refresh"));
  else redraw();
});

const calendar = createCalendar(frame, [ResourceTimeGrid, Interaction], {
  ...changeable(),
  view: isWeek ? "resourceTimeGridWeek" : "resourceTimeGridDay",
  firstDay: 1,
  datesAboveResources: isWeek && !alone,
  locale: localeOf(sheet),
  // The library takes an offset of zero for none, and would draw the present by the browser's clock.
  timeZone: sheet.now.slice(-6).replace("+00:00", "+00:01"),
  height: "100%",
  headerToolbar: { start: "", center: "", end: "" },
  columnWidth: `minmax(${isWeek ? 4.75 : 5.75}rem, 1fr)`,
  allDaySlot: false,
  nowIndicator: true,
  slotDuration: SLOT_MINUTES * 60,
  slotHeight: 20,
  slotLabelInterval: 3600,
  slotLabelFormat: sheet.twelveHours ? { hour: "numeric" } : { hour: "2-digit", minute: "2-digit" },
  // American English would write "4 Mon".
  dayHeaderFormat: (day: Date) => day.toLocaleDateString("en-GB", { weekday: "short", day: "numeric" }),
  snapDuration: sheet.step * 60,
  slotEventOverlap: false,
  scrollTime: Math.max(firstHour, sheet.hours[0] && sheet.hours[0] + 1) * 3600,
  displayEventEnd: false,
  eventDurationEditable: false,
  longPressDelay: 400,
  eventContent: ({ event, timeText }) => ({
    domNodes: contentOf(blockOf(event), sheet, timeText, event.display === "preview"),
  }),
  dateClick: ({ dateStr, resource }) => {
    const staff = sheet.columns.find(({ id }) => id === resource?.id)?.key ?? "";
    const query = new URLSearchParams({ date: dateStr.slice(0, 10), time: dateStr.slice(11, 16), staff });
    location.assign(`${frame.dataset.bookings}/new?${query}`);
  },
  eventDragStart: () => {
    moving = true;
  },
  // A drag that ends where it began is not followed by a drop.
  eventDragStop: () => setTimeout(putBackUnlessAsked),
  eventDrop: ({ event, delta, newResource }) => {
    const block = blockOf(event);
    const column = sheet.columns.find(({ id }) => id === newResource?.id && id !== block.column);
    const seconds = (delta.days ?? 0) * DAY_SECONDS + (delta.seconds ?? 0);
    if (column && !column.key) showNotice("Not moved. That person is archived.");
    else if (seconds || column) ask(sheet, block, seconds, column);
  },
});

function putBackUnlessAsked() {
  if (document.querySelector("#moving[open]")) return;
  moving = false;
  redraw();
}

frame.addEventListener("click", ({ target }) => {
  const path = (target as Element).closest("button")?.dataset.path;
  if (path && !moving) location.assign(`${frame.dataset.bookings}/${path}`);
});

/** The library calls itself a table, but its events lie outside the cells. Each button says its day and person. */
function dropTableRoles() {
  for (const each of frame.querySelectorAll("[role], :not(button)[aria-label]:not(.ec-main)")) {
    for (const name of ["role", "aria-colspan", "aria-colindex", "aria-label"]) each.removeAttribute(name);
  }
  const scroller = frame.querySelector<HTMLElement>(".ec-main");
  if (scroller) Object.assign(scroller, { tabIndex: 0, ariaLabel: "Calendar" });
}

new MutationObserver(redraw).observe(source, { attributeFilter: ["data-sheet"] });
new MutationObserver(dropTableRoles).observe(frame, { childList: true, subtree: true });
dropTableRoles();
