// The server knows only the site's time zone. Show moments, and offer the deadline, in the reader's own.

const SHOWN = { year: "numeric", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" };

function offerOwnZone(form) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { time_zone: zone, deadline } = form.elements;
  if (![...zone.options].some((option) => option.value === own)) return;
  zone.value = own;
  if (!form.dataset.deadline) return;
  const moment = new Date(form.dataset.deadline);
  deadline.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, SHOWN);
}
document.querySelectorAll("form[data-fresh]").forEach(offerOwnZone);
