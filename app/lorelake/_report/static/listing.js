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
  let found = [];

  function showMore() {
    const start = list.childElementCount;
    for (const item of found.slice(start, start + atATime)) {
      const element = byId("listing-item").content.firstElementChild.cloneNode(true);
      fill((name) => element.querySelector(`[data-part="${name}"]`), item);
      list.append(element);
    }
    more.hidden = list.childElementCount === found.length;
    return list.children[start];
  }

  function refresh() {
    const asked = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const words = fold(asked.words).split(/\s+/).filter(Boolean);
    const hasWords = (item) => words.every((word) => (item.folded ??= fold(wordsOf(item))).includes(word));
    found = items.filter((item) => matches(item, asked) && hasWords(item));
    const total = counted(items.length, noun);
    byId("listing-count").textContent =
      found.length === items.length ? total : `${found.length.toLocaleString("en")} of ${total}`;
    byId("listing-empty").hidden = found.length > 0;
    list.replaceChildren();
    showMore();
  }

  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    for (const field of fields) {
      field.value = asked.get(field.name) ?? initial.get(field);
      if (field.selectedIndex < 0) field.value = initial.get(field);
    }
    refresh();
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
