// The library page: the form, kept in the address, and its results.
"use strict";

(() => {
  const { element } = lorelake;
  const RESULTS_AT_ONCE = 20, AREAS_AT_FIRST = 3, PASSAGE_CHARS = 170, PASSAGE_LEAD_CHARS = 45;
  const [form, titles, list, tally, more, clear, browse, catalogue] =
    ["finder", "titles", "results", "tally", "more", "clear", "browse", "catalogue"].map((id) => document.getElementById(id));
  const place = lorelake.listPlace(list);
  const searcher = lorelake.searcher(JSON.parse(catalogue.textContent));
  const address = (path) => path.split("/").map(encodeURIComponent).join("/");
  const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const anchor = () => (location.hash.includes("=") ? "" : location.hash); // a place on the page, and no search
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

  function areaList(areas, page, terms, isOpened) {
    const variety = (text) => new Set(searcher.fold(text).filter((word) => terms.has(word))).size;
    const item = ({ heading, parts }) => {
      const [anchor, text] = parts.reduce((best, part) => (variety(part[1]) >= Math.max(variety(best[1]), 1) ? part : best));
      return element("li", {}, element("a", { href: `${page}#${address(anchor)}` },
        element("b", {}, ...marked(heading, terms)), " ", ...passage(text, terms)));
    };
    if (isOpened) return element("ul", { className: "opened" }, ...areas.map(item));
    const shown = element("ul", {}, ...areas.slice(0, AREAS_AT_FIRST).map(item));
    const rest = areas.slice(AREAS_AT_FIRST);
    const onclick = () => {
      button.replaceWith(...rest.map(item));
      shown.className = "opened";
      shown.children[AREAS_AT_FIRST].firstChild.focus();
    };
    const button = element("li", {}, element("button", { type: "button", onclick }, plural(rest.length, "more place")));
    if (rest.length) shown.append(button);
    return shown;
  }

  const cover = (book) => element("span", { className: "cover" },
    book.cover ? element("img", { src: book.cover, alt: "", loading: "lazy" }) : element("span", { className: "blank" }));

  const titleItem = (book) => element("li", { className: "card" }, element("a", { href: address(book.page) },
    cover(book), element("b", {}, book.title), element("span", { className: "facts file" }, book.file)));

  async function resultItem(result, { textsOf, marked: terms }, isOpened) {
    const { book, dungeon } = result, page = address(book.page);
    const name = dungeon?.name || book.title;
    const facts = [
      dungeon ? plural(dungeon.area_count, "area") : book.dungeons.length ? "outside the key" : "no keyed areas",
      result.isUnsure || (dungeon?.min_party_level ?? dungeon?.max_party_level) ? dungeon.party : "", book.system,
      book.ocr_note, result.isWhole ? "" : "some of the words", book.file === book.title ? "" : book.file,
    ];
    const toBook = name === book.title ? [] : [element("a", { href: page, tabIndex: -1 }, book.title), " · "];
    return element("li", { className: result.isWhole ? "whole" : "partial" },
      cover(book),
      element("h2", {}, element("a", { href: dungeon ? `${page}#${address(dungeon.dungeon_id)}` : page }, ...marked(name, terms))),
      element("p", { className: "facts" }, ...toBook, facts.filter(Boolean).join(" · ")),
      areaList(await textsOf(result), page, terms, isOpened));
  }

  async function showFrom(start, ownTurn, before) {
    const next = found.results.slice(start, start + Math.max(before?.shown ?? 0, RESULTS_AT_ONCE));
    const items = await Promise.all(next.map((result, index) => resultItem(result, found, before?.opened.includes(index))));
    if (ownTurn !== turn) return;
    list.replaceChildren(...[...list.children].slice(0, start), ...items);
    more.hidden = list.children.length >= found.results.length;
    if (start) items[0].querySelector("a").focus();
  }

  function summary({ results, named, searchedFor }) {
    if (!results.length) return named.length ? `${plural(named.length, "book")}.` : "Nothing fits. Try other words or fewer filters.";
    const dungeonCount = results.filter((result) => result.dungeon).length;
    const books = plural(new Set(results.map((result) => result.book)).size, "book");
    const unsure = results.filter((result) => result.isUnsure).length;
    const whole = results.filter((result) => result.isWhole).length;
    return (searchedFor ? `Searched for “${searchedFor}”. ` : "")
      + `${dungeonCount ? `${plural(dungeonCount, "dungeon")} in ` : ""}${books}.`
      + (whole < results.length ? ` ${whole > 1 ? `The first ${whole} have` : whole ? "The first has" : "None has"} every word.` : "")
      + (unsure ? ` ${unsure === 1 ? "One states" : `${unsure} state`} no party level.` : "");
  }

  /** `before` is the place to come back to, if any. */
  async function search(before = null) {
    const ownTurn = ++turn, query = Object.fromEntries([...form.querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
    const given = Object.entries(query).filter(([, value]) => value.trim());
    history.replaceState(before, "", given.length ? `#${new URLSearchParams(given)}` : location.pathname + anchor());
    list.ariaBusy = true;
    let message = "";
    try {
      const answer = await searcher.find(query);
      if (ownTurn !== turn) return;
      found = given.length ? answer : { ...answer, results: [] };
      lorelake.offerChoices(form, found.findsAny);
      titles.replaceChildren(...found.named.map(titleItem));
      await showFrom(0, ownTurn, before);
      if (given.length) message = summary(answer);
    } catch (error) {
      message = error.message;
    }
    if (ownTurn !== turn) return;
    tally.textContent = message;
    list.hidden = clear.hidden = !given.length;
    browse.classList.toggle("put-away", given.length > 0);
    await place.restore(before);
    if (ownTurn === turn) list.ariaBusy = false;
  }

  function readAddress() {
    if (found && anchor()) return;
    lorelake.fillFromAddress(form);
    search(history.state);
  }

  // There are hundreds, so they are not checked at every letter typed.
  function offerMonsters() {
    for (const option of form.monster.list.options) option.disabled = !found?.findsAny({ monster: option.value });
  }

  function step(by) {
    const stops = [form.words, ...document.querySelectorAll("#titles a, #results a:not([tabindex])")];
    stops[stops.indexOf(document.activeElement) + by]?.focus();
  }

  form.addEventListener("input", () => search());
  form.monster.addEventListener("focus", offerMonsters);
  form.addEventListener("reset", () => setTimeout(() => search().then(() => form.words.focus())));
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => showFrom(list.children.length, turn));
  for (const part of [form.words, titles, list]) {
    part.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, Enter: part === form.words ? 1 : 0 }[event.key];
      if (!by || list.hidden || event.isComposing) return;
      event.preventDefault();
      step(by);
    });
  }
  lorelake.shortcuts({ "/": () => form.words.select() });
  addEventListener("hashchange", readAddress);
  readAddress();
})();
