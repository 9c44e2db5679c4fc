// The library page: the form, kept in the address, and its results.
"use strict";

(() => {
  const { element } = lorelake;
  const RESULTS_AT_ONCE = 20, AREAS_AT_FIRST = 3, PASSAGE_CHARS = 170, PASSAGE_LEAD_CHARS = 45;
  const [form, list, tally, more, clear, browse, catalogue] =
    ["finder", "results", "tally", "more", "clear", "browse", "catalogue"].map((id) => document.getElementById(id));
  const searcher = lorelake.searcher(JSON.parse(catalogue.textContent));
  const address = (path) => path.split("/").map(encodeURIComponent).join("/");
  const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  let found = null, turn = 0;

  function hits(text, terms) {
    const fits = (word) => searcher.fold(word).some((folded) => terms.has(folded));
    return terms.size ? [...text.matchAll(/[\p{L}\p{M}\p{N}]+/gu)].filter(([word]) => fits(word)) : [];
  }

  function marked(text, terms) {
    let start = 0;
    const parts = hits(text, terms).flatMap(({ 0: word, index }) => {
      const before = text.slice(start, index);
      start = index + word.length;
      return [before, element("mark", {}, word)];
    });
    return [...parts, text.slice(start)];
  }

  function passage(entry, terms) {
    const text = entry.replace(/\s+/g, " ");
    const all = hits(text, terms), reach = PASSAGE_CHARS - 2 * PASSAGE_LEAD_CHARS;
    const variety = (from) => new Set(all.filter(({ index }) => index >= from && index < from + reach).map(([word]) => word)).size;
    const at = all.map(({ index }) => index).sort((a, b) => variety(b) - variety(a))[0] ?? 0;
    const start = at < 2 * PASSAGE_LEAD_CHARS ? 0 : text.lastIndexOf(" ", at - PASSAGE_LEAD_CHARS) + 1;
    const part = text.slice(start, start + PASSAGE_CHARS), isCut = start + PASSAGE_CHARS < text.length;
    return marked(`${start ? "…" : ""}${isCut ? `${part.replace(/ \S*$/, "")}…` : part}`, terms);
  }

  function areaList(areas, page, terms) {
    const variety = (text) => new Set(searcher.fold(text).filter((word) => terms.has(word))).size;
    const item = ({ heading, parts }) => {
      const [anchor, text] = parts.reduce((best, part) => (variety(part[1]) >= Math.max(variety(best[1]), 1) ? part : best));
      return element("li", {}, element("a", { href: `${page}#${address(anchor)}` },
        element("b", {}, ...marked(heading, terms)), " ", ...passage(text, terms)));
    };
    const shown = element("ul", {}, ...areas.slice(0, AREAS_AT_FIRST).map(item));
    const rest = areas.slice(AREAS_AT_FIRST);
    const onclick = () => {
      button.replaceWith(...rest.map(item));
      shown.children[AREAS_AT_FIRST].firstChild.focus();
    };
    const button = element("li", {}, element("button", { type: "button", onclick }, plural(rest.length, "more place")));
    if (rest.length) shown.append(button);
    return shown;
  }

  async function resultItem(result, { textsOf, marked: terms }) {
    const { book, dungeon } = result, page = address(book.page);
    const name = dungeon?.name || book.title;
    const facts = [
      name === book.title ? "" : book.title,
      dungeon ? plural(dungeon.area_count, "area") : book.dungeons.length ? "outside the key" : "no keyed areas",
      result.isUnsure || (dungeon?.min_party_level ?? dungeon?.max_party_level) ? dungeon.party : "", book.system,
      book.ocr_note, result.isWhole ? "" : "some of the words",
    ];
    return element("li", { className: result.isWhole ? "whole" : "partial" },
      element("span", { className: "cover" },
        book.cover ? element("img", { src: book.cover, alt: "", loading: "lazy" }) : element("span", { className: "blank" })),
      element("h2", {}, element("a", { href: dungeon ? `${page}#${address(dungeon.dungeon_id)}` : page }, ...marked(name, terms))),
      element("p", { className: "facts" }, facts.filter(Boolean).join(" · ")),
      areaList(await textsOf(result), page, terms));
  }

  async function showFrom(start, ownTurn) {
    const next = found.results.slice(start, start + RESULTS_AT_ONCE);
    const items = await Promise.all(next.map((result) => resultItem(result, found)));
    if (ownTurn !== turn) return;
    list.replaceChildren(...[...list.children].slice(0, start), ...items);
    more.hidden = list.children.length >= found.results.length;
    if (start) items[0].querySelector("a").focus();
  }

  function summary({ results, searchedFor }) {
    if (!results.length) return "Nothing fits. Try other words or fewer filters.";
    const dungeonCount = results.filter((result) => result.dungeon).length;
    const books = plural(new Set(results.map((result) => result.book)).size, "book");
    const unsure = results.filter((result) => result.isUnsure).length;
    const whole = results.filter((result) => result.isWhole).length;
    return (searchedFor ? `Searched for “${searchedFor}”. ` : "")
      + `${dungeonCount ? `${plural(dungeonCount, "dungeon")} in ` : ""}${books}.`
      + (whole < results.length ? ` ${whole > 1 ? `The first ${whole} have` : whole ? "The first has" : "None has"} every word.` : "")
      + (unsure ? ` ${unsure === 1 ? "One states" : `${unsure} state`} no party level.` : "");
  }

  async function search() {
    const ownTurn = ++turn, query = Object.fromEntries(new FormData(form));
    const given = Object.entries(query).filter(([, value]) => value.trim());
    history.replaceState(null, "", given.length ? `#${new URLSearchParams(given)}` : location.pathname);
    list.ariaBusy = true;
    let message = "";
    try {
      const answer = given.length ? await searcher.find(query) : { results: [] };
      if (ownTurn !== turn) return;
      found = answer;
      await showFrom(0, ownTurn);
      if (given.length) message = summary(answer);
    } catch (error) {
      message = error.message;
    }
    if (ownTurn !== turn) return;
    tally.textContent = message;
    list.hidden = clear.hidden = !given.length;
    browse.classList.toggle("put-away", given.length > 0);
    list.ariaBusy = false;
  }

  function readAddress() {
    if (location.hash && !location.hash.includes("=")) return; // an ordinary anchor
    const query = new URLSearchParams(location.hash.slice(1));
    for (const field of form.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
    search();
  }

  function step(by) {
    const stops = [form.words, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + by]?.focus();
  }

  form.addEventListener("input", search);
  form.addEventListener("reset", () => setTimeout(() => search().then(() => form.words.focus())));
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => showFrom(list.children.length, turn));
  for (const part of [form.words, list]) {
    part.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, Enter: part === list ? 0 : 1 }[event.key];
      if (!by || list.hidden || event.isComposing) return;
      event.preventDefault();
      step(by);
    });
  }
  lorelake.shortcuts({ "/": () => form.words.select() });
  addEventListener("hashchange", readAddress);
  readAddress();
})();
