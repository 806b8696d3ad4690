// Tells the server the reader's time zone. A page made before it knew gets its moments and its deadline put right.

/** @type {Intl.DateTimeFormatOptions} */
const SHOWN = { year: "numeric", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;

function offerOwnZone(/** @type {HTMLFormElement} */ form) {
  const { time_zone: zone, deadline } = /** @type {HTMLFormControlsCollection & {time_zone: HTMLSelectElement, deadline: HTMLInputElement}} */ (form.elements);
  if (![...zone.options].some((option) => option.value === own)) return;
  zone.value = own;
  if (!form.dataset.deadline) return;
  const moment = new Date(form.dataset.deadline);
  deadline.value = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP, which is what a classroom has.
document.cookie = `abbacus_time_zone=${own}; path=/; max-age=31536000; samesite=lax`;

for (const time of /** @type {NodeListOf<HTMLTimeElement>} */ (document.querySelectorAll("time[data-local]"))) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, SHOWN);
}
for (const form of document.forms) if (form.matches("[data-fresh]")) offerOwnZone(form);
