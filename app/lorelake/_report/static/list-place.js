// Keeps the reader's place in a long list in the page's history entry, so that Back and a reload return to it.
"use strict";

lorelake.listPlace = (list) => {
  const SETTLE_MS = 150;
  const links = () => [...list.querySelectorAll("a")];
  let timer = null;

  function note(link) {
    const items = [...list.children];
    const opened = items.flatMap((item, index) => (item.querySelector(".opened") ? [index] : []));
    history.replaceState({ shown: items.length, opened, top: scrollY, link: links().indexOf(link) }, "");
  }

  /** Goes to a place that `history.state` held, once the list is as long as it was. */
  async function restore(place) {
    if (!place?.shown) return;
    links()[place.link]?.focus({ preventScroll: true });
    scrollTo(0, place.top);
    await document.fonts.ready;
    scrollTo(0, place.top);
  }

  // A page cannot rely on changing its history entry as it is left.
  addEventListener("click", ({ target }) => note(target.closest("a")));
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(() => list.ariaBusy === "true" || note(document.activeElement), SETTLE_MS);
  });
  return { restore };
};
