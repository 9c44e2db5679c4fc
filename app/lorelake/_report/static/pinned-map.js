// Shows a level's map with a pin on each key. The chosen area's pin is lit, and `onPick` hears of a pin that is used.
"use strict";

lorelake.pinnedMap = (pane, areas, onPick) => {
  const REACH_PX = 30; // a tap this near a pin means it
  const PIN_RADIUS_PX = { drawn: 13, least: 7.5 };
  const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const [svg, picture, layer, title, folio, caption, note, lack] =
    [".board svg", "image", ".pins", ".title", ".folio", ".caption a", ".caption span", ".lack"].map((selector) => pane.querySelector(selector));
  const [back, forward] = pane.querySelectorAll("[data-turn]");
  const byId = new Map(areas.map((area) => [area.entry.id, area]));
  const maps = JSON.parse(pane.querySelector("script").textContent);
  for (const map of maps) map.pins = map.pins.map(([id, x, y]) => ({ area: byId.get(id), x: x * map.width, y: y * map.height }));
  const viewer = new MapViewer(svg, 1, 1, { onMove: sizePins, onTap: (point) => (tapped = pinNear(point)) });
  let shown = null, chosen = null, tapped = null;

  const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const least = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);
  const pinOf = (area, map = shown) => map?.pins.find((pin) => pin.area === area);
  const pinAt = (node) => shown?.pins.find((pin) => pin.link.contains(node));

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  function drawPin(pin) {
    const { key, heading, link } = pin.area, height = 2 * PIN_RADIUS_PX.drawn, width = Math.max(height, 8 * key.length + 9);
    const pill = { x: -width / 2, y: -height / 2, width, height, rx: height / 2 };
    const face = shape("g", {}, shape("rect", { ...pill, class: "halo" }), shape("rect", pill), shape("text", {}, key));
    const place = `translate(${pin.x} ${pin.y})`;
    return (pin.link = shape("a", { class: "pin", href: link.hash, "aria-label": heading, transform: place }, shape("title", {}, heading), face));
  }

  /** Pins keep their size on the screen, but shrink where they would crowd each other. */
  function sizePins() {
    if (!shown) return;
    const radius = Math.max(PIN_RADIUS_PX.least, Math.min(0.42 * shown.spacing * viewer.scale, PIN_RADIUS_PX.drawn));
    layer.style.setProperty("--pixel", 1 / viewer.scale);
    layer.style.setProperty("--crowding", radius / PIN_RADIUS_PX.drawn);
  }

  /** The distance within which a quarter of the pins have a neighbour. */
  function spacingOf(pins) {
    const gaps = pins.map((pin) => Math.min(...pins.map((other) => apart(pin, other) || Infinity)));
    return gaps.sort((a, b) => a - b)[gaps.length >> 2] ?? Infinity;
  }

  function pinNear([x, y]) {
    const pin = least(shown.pins, (one) => apart(one, { x, y }));
    return pin && !svg.matches(".bare") && apart(pin, { x, y }) * viewer.scale < REACH_PX ? pin : null;
  }

  /** The map that pins the area, else the one that pins its nearest neighbour in the key, else any of its level. */
  function mapOf(area) {
    const own = maps.filter((map) => area.mapIds.includes(map.map_id)), place = areas.indexOf(area);
    const steps = (map) => Math.min(...map.pins.map((pin) => Math.abs(areas.indexOf(pin.area) - place)));
    return least(own.includes(shown) ? [shown, ...own] : own, steps);
  }

  function panTo(pin) {
    const [x0, y0, x1, y1] = viewer.box, margin = REACH_PX / viewer.scale;
    if (pin.x > x0 + margin && pin.x < x1 - margin && pin.y > y0 + margin && pin.y < y1 - margin) return;
    Object.assign(viewer, { x: pin.x, y: pin.y }).update();
  }

  function showMap(map = null) {
    if (map && map !== shown) {
      map.spacing ??= spacingOf(map.pins);
      if (map.picture) picture.setAttribute("href", document.documentElement.dataset.root + map.picture);
      for (const side of ["width", "height"]) picture.setAttribute(side, (viewer[side] = map[side]));
      layer.replaceChildren(...map.pins.map(drawPin));
      viewer.zoom = 1;
    }
    shown = map;
    pane.classList.toggle("is-empty", !map?.picture);
    lack.textContent = map ? `The map on page ${map.page} cannot be shown. ${lack.dataset.why}` : "No map of this level was found in the book.";
    title.textContent = title.title = map?.title ?? "No map";
    Object.assign(folio, { hidden: !map?.picture, hash: `page=${map?.page}`, textContent: `page ${map?.page}` });
    back.disabled = maps.indexOf(map) < 1;
    forward.disabled = map === maps.at(-1);
    viewer.update();
    light();
  }

  function light() {
    const lit = pinOf(chosen);
    for (const pin of shown?.pins ?? []) {
      pin.link.ariaCurrent = pin.area === chosen ? "true" : null;
      pin.link.tabIndex = pin === (lit ?? shown.pins[0]) ? 0 : -1;
      if (pin.area === chosen) layer.append(pin.link); // above its neighbours
    }
    if (lit) panTo(lit);
    describe(chosen);
  }

  function describe(area) {
    caption.hidden = !area;
    if (area) {
      caption.hash = area.link.hash;
      caption.querySelector("b").textContent = area.key;
      caption.querySelector("i").textContent = area.link.querySelector("span").textContent;
    }
    if (!shown?.picture) note.textContent = "";
    else if (!shown.pins.length) note.textContent = "This map has no pins.";
    else if (!area) note.textContent = "Choose a pin to read its room.";
    else note.textContent = pinOf(area) ? "" : "It has no pin on this map.";
  }

  /** Moves the focus to the nearest pin that lies that way. A step aside counts double. */
  function walk(from, [dx, dy]) {
    const ahead = (pin) => (pin.x - from.x) * dx + (pin.y - from.y) * dy;
    const aside = (pin) => Math.abs((pin.x - from.x) * dy - (pin.y - from.y) * dx);
    least(shown.pins.filter((pin) => ahead(pin) > aside(pin) / 4), (pin) => ahead(pin) + 2 * aside(pin))?.link.focus({ preventScroll: true });
  }

  function zoomTo(zoom) {
    const { x, y } = (viewer.zoom === 1 && pinOf(chosen)) || viewer;
    Object.assign(viewer, { x, y }).setZoom(zoom);
    viewer.update();
  }

  const turn = (by) => showMap(maps[maps.indexOf(shown) + by] ?? shown);

  layer.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key], pin = pinAt(event.target);
    if ((!direction && event.key !== "Enter") || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (direction) walk(pin, direction);
    else onPick(pin.area);
  });
  // A tap takes effect with its click, which would otherwise fall through to the key once the map has closed.
  svg.addEventListener("click", (event) => {
    const pin = event.detail ? tapped : pinAt(event.target);
    event.preventDefault();
    event.stopPropagation();
    tapped = null;
    if (pin) onPick(pin.area);
  });
  svg.addEventListener("pointerover", ({ target }) => describe(pinAt(target)?.area ?? chosen));
  svg.addEventListener("pointerleave", () => describe(chosen));
  pane.addEventListener("focusin", ({ target }) => {
    const pin = pinAt(target);
    if (pin?.link.matches(":focus-visible")) panTo(pin);
    describe(pin?.area ?? chosen);
  });
  pane.addEventListener("focusout", () => describe(chosen));
  pane.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.turn) turn(Number(button.dataset.turn));
    if (button?.dataset.zoom) zoomTo(viewer.zoom * Number(button.dataset.zoom));
    if (button?.matches("[data-pins]")) button.ariaPressed = !svg.classList.toggle("bare");
  });

  return {
    turn,
    /** Lights the area's pin. With no area, shows the map of the first one that has any. */
    show(area) {
      chosen = area;
      showMap(mapOf(area ?? areas.find((one) => one.mapIds.length) ?? areas[0]));
    },
    open: (id) => showMap(maps.find((map) => map.map_id === id) ?? shown),
    switchZoom: () => zoomTo(viewer.zoom > 1 ? 1 : 2.5),
    focus: () => layer.querySelector("[tabindex='0']")?.focus({ preventScroll: true }),
  };
};
