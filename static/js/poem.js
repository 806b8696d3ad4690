// A poem's address does not name its corpus, so its tab is not found by the address.
document.querySelector('.tabs a[href$="/poems/"]')?.setAttribute("aria-current", "page");
