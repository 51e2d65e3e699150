// What the dashboard's pages need beyond links and htmx. Markup asks for it through data attributes.
import { watchControls } from "./controls";
import { watchForms } from "./forms";
import { stayLive } from "./live";
import { dropNoticeOnTyping, showNotice } from "./notice";
import { watchRows } from "./rows";
import { watchSavedReplies } from "./saved-replies";
import { followTheEnd, keepScroll, returnOnSending } from "./scrolling";

watchControls();
watchForms();
watchRows();
watchSavedReplies();
dropNoticeOnTyping();
for (const list of document.querySelectorAll<HTMLElement>("[data-keeps-scroll]")) keepScroll(list);
for (const list of document.querySelectorAll<HTMLElement>("[data-returns-on]")) returnOnSending(list);

for (const list of document.querySelectorAll<HTMLSelectElement>("[data-own-zone] select")) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...list.options].some(({ value }) => value === own)) list.value = own;
}

const refresher = document.getElementById("refresher");
if (refresher) stayLive(refresher);
if (refresher && document.querySelector(".inbox #messages")) followTheEnd(refresher);

const notice = document.getElementById("notice")?.dataset.notice;
if (notice) showNotice(notice);
