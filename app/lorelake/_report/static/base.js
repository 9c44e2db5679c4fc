// What every page shares. A page on disk can use neither modules nor fetch, so these hang on one global.
"use strict";

const lorelake = (() => {
  const html = document.documentElement;
  const loads = new Map();
  const arrivals = new Map();

  /** The value of a file that the build wrote with `site.data`. */
  function load(name) {
    if (!loads.has(name)) {
      loads.set(name, new Promise((resolve, reject) => {
        arrivals.set(name, resolve);
        const onerror = () => reject(new Error(`${name} is missing. Build the report again.`));
        document.head.append(element("script", { src: html.dataset.root + name, onerror }));
      }));
    }
    return loads.get(name);
  }

  /** Strings among the children become text, never markup. */
  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** Runs an action for each of these keys, unless the user is typing. */
  function shortcuts(actions) {
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea");
      const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
      if (!Object.hasOwn(actions, event.key) || isChord || (isTyping && event.key !== "Escape")) return;
      event.preventDefault();
      actions[event.key]();
    });
  }

  function storedTheme(theme) {
    try {
      if (theme) localStorage.setItem("lorelake-theme", theme);
      return localStorage.getItem("lorelake-theme");
    } catch {
      return theme; // some browsers give a page on disk no storage
    }
  }

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    html.dataset.theme = storedTheme((html.dataset.theme || system) === "dark" ? "light" : "dark");
  }

  async function copy(button) {
    const code = button.parentElement.querySelector("code");
    const label = button.querySelector("span");
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      label.textContent = "Copied";
    } catch {
      label.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (label.textContent = "Copy"), 1500);
  }

  html.dataset.theme = storedTheme() || "";
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-theme-switch]")) switchTheme();
    if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  });

  return { load, element, shortcuts, loaded: (name, value) => arrivals.get(name)(value) };
})();
