// On a poem's page: marks the current tab, and follows a link to a stanza on another page of the poem.

// A poem's address does not name its corpus, so its tab is not found by the address.
document.querySelector('.tabs a[href$="/poems/"]')?.setAttribute("aria-current", "page");

// A link to a stanza of a very long poem may point to another of its pages.
const unit = location.hash.match(/^#unit-(\d+)$/)?.[1];
if (unit && document.querySelector("[data-in-parts]") && !document.querySelector(location.hash) && !location.search) {
  location.replace(`?unit=${unit}${location.hash}`);
}
