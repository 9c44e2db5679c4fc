// The book page. The address names the chosen area, and the outline, the key and the page picture follow it.
"use strict";

(() => {
  const [book, key, goTo, noArea, pane] = ["book", "key", "go-to", "no-area", "viewer"].map((id) => document.getElementById(id));
  const numbers = (text) => text.split(" ").filter(Boolean).map(Number);
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const links = book.querySelectorAll("#outline .to-area");
  const headingLinks = [...book.querySelectorAll("#outline .to-heading")];
  const areas = [...key.querySelectorAll(".area")].map((entry, place) => ({
    entry,
    link: links[place],
    heading: entry.querySelector("h3").textContent.trim(),
    pages: numbers(entry.dataset.pages),
    box: numbers(entry.dataset.box),
    mapPages: numbers(entry.dataset.map),
  }));
  const viewer = pane && lorelake.pageViewer(pane, areas);
  const areaOf = (node) => areas.find((area) => area.entry.contains(node));
  let chosen = null;

  /** On a narrow screen the outline and the page each open over the key. */
  function openPanel(name) {
    book.dataset.open = name;
    for (const button of book.querySelectorAll("[data-panel]")) button.ariaExpanded = button.dataset.panel === name;
    if (name === "viewer") viewer?.reveal();
    if (name === "outline") chosen?.link.scrollIntoView({ block: "nearest" });
  }

  function choose(area) {
    chosen?.entry.classList.remove("chosen");
    chosen?.link.removeAttribute("aria-current");
    const dungeon = area.link.closest("details"), last = (chosen ?? areas[0]).link.closest("details");
    if (last !== dungeon && !goTo.value) last.open = false;
    dungeon.open = true;
    chosen = area;
    area.entry.classList.add("chosen");
    area.link.ariaCurrent = "true";
    area.link.scrollIntoView({ block: "nearest" });
    viewer?.show(area.pages[0], area);
  }

  /** Chooses an area without a step in the browser's history. */
  function moveTo(area, block) {
    history.replaceState(null, "", area.link.hash);
    choose(area);
    if (!block) return;
    area.entry.scrollIntoView({ block });
    area.entry.focus({ preventScroll: true });
  }

  function step(by) {
    const next = areas[areas.indexOf(chosen) + by];
    if (next) moveTo(next, "start");
  }

  function showPage(page) {
    viewer?.show(page);
    if (viewer) openPanel("viewer");
  }

  function switchMap() {
    const { mapPages = [], pages = [] } = chosen ?? areas[0] ?? {};
    if (viewer) showPage(mapPages[mapPages.indexOf(viewer.page()) + 1] ?? pages[0]);
  }

  function readAddress() {
    const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
    if (name.startsWith("page=")) return showPage(Number(name.slice("page=".length)));
    const target = document.getElementById(name);
    const area = target?.matches(".dungeon") ? areaOf(target.querySelector(".area")) : areaOf(target);
    const page = Number(target?.dataset.page);
    if (area) choose(area);
    else if (!chosen) viewer?.show(areas[0]?.mapPages[0] ?? areas[0]?.pages[0]);
    if (page) viewer?.show(page);
    if (area || page) target.scrollIntoView();
  }

  /** Narrows the outline to the areas with this very key if there are any, else to the areas and headings with all the words. */
  function narrow() {
    const typed = plain(goTo.value), words = typed.split(/\s+/);
    const keyed = typed ? areas.filter((area) => plain(area.link.firstChild.textContent) === typed) : [];
    const having = (text) => areas.filter((area) => words.every((word) => text(area).includes(word)));
    const fitting = keyed.length ? keyed : having((area) => (area.text ??= plain(area.entry.textContent)));
    const kept = new Set(fitting);
    for (const area of areas) area.link.hidden = !kept.has(area);
    for (const link of headingLinks) link.hidden = keyed.length > 0 || !words.every((word) => plain(link.textContent).includes(word));
    for (const dungeon of book.querySelectorAll("#outline details")) {
      dungeon.hidden = Boolean(typed) && !dungeon.querySelector("a:not([hidden])");
      dungeon.open = Boolean(typed) || !areas.length || dungeon.contains((chosen ?? areas[0]).link);
    }
    noArea.hidden = kept.size > 0 || headingLinks.some((link) => !link.hidden);
    const named = keyed.length ? keyed : having((area) => plain(area.heading));
    const best = named.length ? named : fitting;
    return best.find((area) => area.entry.parentElement === chosen?.entry.parentElement) ?? best[0];
  }

  goTo?.addEventListener("input", narrow);
  goTo?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const best = narrow(), heading = headingLinks.find((link) => !link.hidden);
    if (!best && !heading) return;
    goTo.value = "";
    openPanel("");
    if (best) moveTo(best, "start");
    else heading.click();
    narrow();
  });

  book.addEventListener("click", (event) => {
    const control = event.target.closest("a, button"), area = areaOf(event.target);
    if (area && area !== chosen) moveTo(area);
    if (control?.matches("[href^='#page=']")) {
      event.preventDefault();
      showPage(Number(control.hash.split("=")[1]));
    } else if (control?.matches("[href^='#']")) {
      openPanel("");
      if (control.hash === location.hash) readAddress();
    } else if (control?.dataset.panel) {
      openPanel(book.dataset.open === control.dataset.panel ? "" : control.dataset.panel);
    } else if (control?.dataset.step) {
      step(Number(control.dataset.step));
    } else if (control?.matches("[data-print]")) {
      const dungeon = control.closest(".dungeon"), first = areaOf(dungeon.querySelector(".area"));
      if (first && !dungeon.contains(chosen?.entry ?? null)) moveTo(first);
      print();
    }
  });

  lorelake.shortcuts({
    j: () => step(1),
    k: () => step(-1),
    m: switchMap,
    z: () => viewer?.switchZoom(),
    "[": () => viewer?.turn(-1),
    "]": () => viewer?.turn(1),
    "/": () => (openPanel("outline"), goTo?.select()),
    Escape() {
      if (goTo?.value) (goTo.value = ""), narrow();
      openPanel("");
      (chosen?.entry ?? key).focus({ preventScroll: true });
    },
  });
  addEventListener("hashchange", readAddress);
  readAddress();
  if (location.hash) document.fonts.ready.then(readAddress); // the typefaces move the text
})();
