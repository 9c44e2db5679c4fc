// The book page. The address names the chosen area, and the outline, the key, the map and the page picture follow it.
"use strict";

(() => {
  const [book, key, goTo, noArea, pagePane, mapPane] =
    ["book", "key", "go-to", "no-area", "viewer", "level-map"].map((id) => document.getElementById(id));
  const numbers = (text) => text.split(" ").filter(Boolean).map(Number);
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const links = book.querySelectorAll("#outline .to-area");
  const headingLinks = [...book.querySelectorAll("#outline .to-heading")];
  const areas = [...key.querySelectorAll(".area")].map((entry, place) => ({
    entry,
    link: links[place],
    heading: entry.querySelector("h3").textContent.trim(),
    key: entry.querySelector(".key").textContent,
    pages: numbers(entry.dataset.pages),
    box: numbers(entry.dataset.box),
    mapIds: entry.dataset.maps.split(" ").filter(Boolean),
  }));
  const viewer = pagePane && lorelake.pageViewer(pagePane, areas);
  const map = mapPane && lorelake.pinnedMap(mapPane, areas, (area) => (openPanel(""), moveTo(area, "start")));
  const sides = { page: viewer, map };
  const areaOf = (node) => areas.find((area) => area.entry.contains(node));
  const narrowScreen = matchMedia("(max-width: 54rem)");
  let chosen = null;

  /** On a narrow screen the outline, the map and the page each open over the key. On a wide one, the last two share a side. */
  function openPanel(name) {
    // Back closes a panel that covers the key, so opening one is a step in the history.
    if (name && narrowScreen.matches && !history.state?.hasPanel) history.pushState({ hasPanel: true }, "");
    book.dataset.open = name;
    for (const button of book.querySelectorAll("[data-panel]")) button.ariaExpanded = button.dataset.panel === name;
    if (sides[name]) book.dataset.shown = name;
    for (const button of book.querySelectorAll(".sides button")) button.ariaPressed = button.dataset.side === book.dataset.shown;
    if (name === "page") viewer?.reveal();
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
    map?.show(area);
  }

  /** Chooses an area without a step in the browser's history. */
  function moveTo(area, block) {
    history.replaceState(history.state, "", area.link.hash);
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
    if (viewer) openPanel("page");
  }

  /** Opens a page from a dispute's card: its dungeon in the key, and its lines marked on the picture. */
  function showDisputed(page, address) {
    const dungeon = document.getElementById(address.get("dungeon"));
    const own = areas.filter((area) => dungeon?.contains(area.entry));
    const nearest = own.find((area) => area.pages.at(-1) >= page) ?? own.at(-1);
    if (nearest) choose(nearest), nearest.entry.scrollIntoView();
    const boxes = (address.get("marks") ?? "").split(";").map((box) => box.split(",").map(Number));
    viewer?.markDisputed(page, boxes.filter((box) => box.length === 4));
    showPage(page);
  }

  function showMap(id) {
    map?.open(id);
    if (map) openPanel("map");
  }

  function switchSide() {
    const name = mapPane?.offsetParent ? "page" : "map";
    openPanel(sides[name] ? name : "");
  }

  function isInSight({ entry }) {
    const { top, bottom } = entry.getBoundingClientRect();
    return bottom > 0.2 * innerHeight && top < 0.85 * innerHeight;
  }

  /** Chooses the area that is being read, if the chosen one has been scrolled away. */
  function catchUp() {
    const seen = areas.filter(isInSight);
    if (seen.length && !seen.includes(chosen)) moveTo(seen[0]);
  }

  function readAddress() {
    const address = new URLSearchParams(`name=${location.hash.slice(1)}`), name = address.get("name");
    if (name.startsWith("page=")) return showDisputed(Number(name.slice("page=".length)), address);
    if (name.startsWith("map=")) return showMap(name.slice("map=".length));
    const target = document.getElementById(name);
    const area = target?.matches(".dungeon") ? areaOf(target.querySelector(".area")) : areaOf(target);
    const page = Number(target?.dataset.page);
    if (area) choose(area);
    if (page) viewer?.show(page);
    if (area || page) target.scrollIntoView();
  }

  /** Narrows the outline to the areas with this very key if there are any, else to the areas and headings with all the words. */
  function narrow() {
    const typed = plain(goTo.value), words = typed.split(/\s+/);
    const withKey = (wanted) => areas.filter((area) => wanted && plain(area.link.firstChild.textContent) === wanted);
    // "room 14", "#14", "(14)" and "14." all mean the key 14.
    const bare = typed.replace(/^(?:\p{L}{3,}\.?\s+(?=[#(]?\p{L}?\d))?[#(\[\s]*|[.:)\]]+$/gu, "");
    const keyed = withKey(typed).length ? withKey(typed) : withKey(bare);
    const siteName = (area) => plain(area.entry.closest(".dungeon").querySelector("h2").textContent);
    const having = (text) => areas.filter((area) => words.every((word) => text(area).includes(word)));
    const fitting = keyed.length ? keyed : having((area) => (area.text ??= `${siteName(area)} ${plain(area.entry.textContent)}`));
    const kept = new Set(fitting);
    for (const area of areas) area.link.hidden = !kept.has(area);
    for (const link of headingLinks) link.hidden = keyed.length > 0 || !words.every((word) => plain(link.textContent).includes(word));
    for (const dungeon of book.querySelectorAll("#outline details")) {
      dungeon.hidden = Boolean(typed) && !dungeon.querySelector("a:not([hidden])");
      dungeon.open = Boolean(typed) || !areas.length || dungeon.contains((chosen ?? areas[0]).link);
    }
    noArea.hidden = kept.size > 0 || headingLinks.some((link) => !link.hidden);
    const named = keyed.length ? keyed : having((area) => plain(area.heading));
    const best = [named, having(siteName), fitting].find((found) => found.length) ?? [];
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
    if (control?.matches("[href^='file:']") && location.protocol !== "file:") {
      event.preventDefault();
      document.getElementById("no-pdf").showModal();
    } else if (control?.matches("[href^='#page=']")) {
      event.preventDefault();
      showPage(Number(control.hash.split("=")[1]));
    } else if (control?.matches("[href^='#map=']")) {
      event.preventDefault();
      showMap(decodeURIComponent(control.hash.split("=")[1]));
    } else if (control?.matches(".caption a") && isInSight(chosen)) {
      event.preventDefault(); // back to the very line that was being read
      openPanel("");
    } else if (control?.dataset.side) {
      if (area) map.show(area);
      openPanel(control.dataset.side);
    } else if (control?.matches("[href^='#']")) {
      openPanel("");
      if (control.hash === location.hash) readAddress();
    } else if (control?.dataset.panel) {
      if (sides[control.dataset.panel] && !book.dataset.open) catchUp();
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
    m: switchSide,
    p: () => map && (openPanel("map"), map.focus()),
    z: () => sides[book.dataset.shown]?.switchZoom(),
    "[": () => sides[book.dataset.shown]?.turn(-1),
    "]": () => sides[book.dataset.shown]?.turn(1),
    "/": () => (openPanel("outline"), goTo?.select()),
    Escape() {
      if (goTo?.value) (goTo.value = ""), narrow();
      openPanel("");
      if (chosen) moveTo(chosen, isInSight(chosen) ? "nearest" : "start");
      else key.focus({ preventScroll: true });
    },
  });
  addEventListener("hashchange", readAddress);
  addEventListener("popstate", ({ state }) => state?.hasPanel || openPanel(""));
  viewer?.show(areas[0]?.pages[0]);
  map?.show(null);
  openPanel("");
  readAddress();
  if (location.hash) document.fonts.ready.then(readAddress); // the typefaces move the text
})();
