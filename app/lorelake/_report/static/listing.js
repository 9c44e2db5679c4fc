"use strict";
// A long list that a form narrows. It shows a few items at a time, and keeps the form's values in the address.

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function showListing({ noun, atATime, wordsOf, matches, fill }) {
  const byId = (id) => document.getElementById(id);
  const items = JSON.parse(byId("listing-data").textContent);
  const [form, list, more] = ["listing-form", "listing", "listing-more"].map(byId);
  const fields = [...form.elements].filter((field) => field.name);
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();
  const initial = new Map(fields.map((field) => [field, field.options?.[0].value ?? ""]));
  const { fold: stems } = lorelake.termFinder({ folding: JSON.parse(byId("listing-folding").textContent) });
  const place = lorelake.listPlace(list);
  let found = [];

  /** A word may be part of one of the item's, or another form of it: "houses" finds a house. */
  function withWords(text) {
    const words = fold(text).split(/\s+/).filter(Boolean).map((word) => [word, ` ${stems(word).join(" ")} `]);
    const has = (item, [word, stem]) =>
      (item.folded ??= fold(wordsOf(item))).includes(word) ||
      (item.stems ??= ` ${stems(wordsOf(item)).join(" ")} `).includes(stem);
    return items.filter((item) => words.every((word) => has(item, word)));
  }

  function showMore(howMany = atATime) {
    const start = list.childElementCount;
    for (const item of found.slice(start, start + howMany)) {
      const element = byId("listing-item").content.firstElementChild.cloneNode(true);
      fill((name) => element.querySelector(`[data-part="${name}"]`), item);
      list.append(element);
    }
    more.hidden = list.childElementCount === found.length;
    return list.children[start];
  }

  function refresh(howMany) {
    const asked = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const candidates = withWords(asked.words);
    found = candidates.filter((item) => matches(item, asked));
    lorelake.offerChoices(form, (change) => {
      const other = { ...asked, ...change };
      return candidates.some((item) => matches(item, other));
    });
    const total = counted(items.length, noun);
    byId("listing-count").textContent =
      found.length === items.length ? total : `${found.length.toLocaleString("en")} of ${total}`;
    byId("listing-empty").hidden = found.length > 0;
    list.replaceChildren();
    showMore(howMany);
  }

  function followAddress() {
    const before = history.state;
    lorelake.fillFromAddress(form);
    refresh(Math.max(before?.shown ?? 0, atATime));
    place.restore(before);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const changed = fields.filter((field) => field.value !== initial.get(field));
    history.replaceState(null, "", `#${new URLSearchParams(changed.map((field) => [field.name, field.value]))}`);
    refresh();
  });
  more.addEventListener("click", () => showMore().querySelector("a").focus());
  // The skip link's fragment is a place on the page, and no filter.
  addEventListener("hashchange", () => byId(location.hash.slice(1)) || followAddress());
  lorelake.shortcuts({ "/": () => form.elements.words.focus() });
  followAddress();
}
