"use strict";
// A map's page. Objects are drawn as a few paths, and only those in sight get a label, so thousands stay quick.

(() => {
  const PALE = 0.6;
  const FADED = 0.22;
  const MOST_BOXES = 1500; // at first sight, since more would hide the map
  const MOST_LABELS = 150;
  const WITNESSES_AT_A_TIME = 60;
  const LABEL_PX = 12;
  const REACH_PX = 14; // how far from an object a tap still picks it

  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const data = JSON.parse(byId("map-data").textContent);
  const objectsById = new Map(data.objects.map((object) => [object.id, object]));
  const switches = all("input[data-class]");
  const countButtons = all("button[data-count]");
  const palette = new MapPalette(byId("map-pixels"));
  const shapes = new MapShapes(data.shapes, data.objects, data.width);
  const viewer = new MapViewer(byId("map-view"), data.width, data.height, { onMove: drawLabels, onTap: pickAt });
  let visible = [];
  let witnesses = [];
  let count = null;
  let chosen = null;

  const outline = (boxes) => boxes.map(([x0, y0, x1, y1]) => `M${x0} ${y0}H${x1}V${y1}H${x0}z`).join("");
  const boxesOf = (objects) => objects.map((object) => object.box);

  function draw() {
    const on = new Set(switches.filter((box) => box.checked).map((box) => box.dataset.class));
    const opacity = (name) => (!on.has(name) ? 0 : !count || count.classes.includes(name) ? 1 : FADED);
    // Boxes would be lost on dark ground.
    const isPale = (name) => byId("show-boxes").checked && data.ground.includes(name);
    palette.paint(data.slots.map(([name, slot]) => [slot, Math.min(opacity(name), isPale(name) ? PALE : 1)]));
    visible = data.objects.filter((object) => opacity(object.class_name) === 1);
    byId("map-boxes").setAttribute("d", byId("show-boxes").checked ? outline(boxesOf(visible)) : "");
    for (const path of all(".map-witnesses")) path.setAttribute("d", outline(boxesOf(witnesses)));
    byId("map-river").setAttribute("d", count?.river ? outline([count.river]) : "");
    choose(on.has(chosen?.class_name) ? chosen : null);
    drawLabels();
  }

  function drawLabels() {
    const [left, top, right, bottom] = viewer.box;
    const size = LABEL_PX / viewer.scale;
    const labelled = count
      ? witnesses.map((object, index) => [object.box, `${index + 1}`])
      : byId("show-boxes").checked && viewer.zoom > 1
        ? visible.map((object) => [object.box, object.id])
        : [];
    const inSight = labelled.filter(([[x0, y0, x1, y1]]) => x1 > left && x0 < right && y1 > top && y0 < bottom);
    const taken = [];
    const labels = [];
    for (const [[x0, y0, x1], text] of inSight.length > MOST_LABELS ? [] : inSight) {
      const half = text.length * size * 0.3;
      const x = Math.max(Math.max(left, 0) + half, Math.min((x0 + x1) / 2, Math.min(right, data.width) - half));
      const y = Math.max(y0 - size / 3, Math.max(top, 0) + size);
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < size)) continue;
      taken.push({ x, y, half });
      const label = document.createElementNS(viewer.svg.namespaceURI, "text");
      label.setAttribute("transform", `translate(${x} ${y}) scale(${1 / viewer.scale})`);
      label.textContent = text;
      labels.push(label);
    }
    byId("map-labels").replaceChildren(...labels);
    const missing = inSight.length - labels.length;
    byId("map-hint").hidden = !missing;
    byId("map-hint").textContent =
      `Zoom in for ${missing.toLocaleString("en")} ${labels.length ? "more " : ""}${count ? "number" : "name"}${missing === 1 ? "" : "s"}`;
  }

  async function pickAt(point) {
    choose(await shapes.nearest(point, visible, REACH_PX / viewer.scale));
  }

  function choose(object) {
    chosen = object;
    for (const path of all(".map-chosen")) path.setAttribute("d", object ? outline([object.box]) : "");
    byId("object-details").hidden = !object;
    byId("object-name").textContent = object?.id ?? "Pick an object on the map";
    const shown = `Objects shown: ${visible.length.toLocaleString("en")}`;
    byId("map-caption").textContent = count?.caption ?? object?.id ?? shown;
    writeAddress();
    if (!object) return;
    const metres = (value, less, more) => `${Math.abs(value)} m ${value < 0 ? less : more}`;
    byId("object-box").textContent = `[${object.box.join(", ")}]`;
    byId("object-area").textContent = `${object.area_px.toLocaleString("en")} px`;
    byId("object-place").textContent = `${metres(object.x_m, "west", "east")}, ${metres(object.z_m, "north", "south")}`;
    byId("object-commands").hidden = !object.pixel;
    all("#object-commands code").forEach((code, index) => {
      code.textContent = data.commands[index].join(object.pixel?.join(","));
    });
  }

  function visit(object) {
    choose(object);
    viewer.show(object.box);
  }

  function step(by) {
    const objects = count ? witnesses : visible;
    if (!objects.length) return;
    const at = objects.indexOf(chosen);
    visit(objects.at(at < 0 ? Math.min(by, 0) : (at + by) % objects.length));
  }

  function showCount(button) {
    count = button ? data.counts[button.dataset.count] : null;
    witnesses = (count?.ids ?? []).map((id) => objectsById.get(id)).filter(Boolean);
    for (const each of countButtons) each.setAttribute("aria-pressed", each === button);
    for (const box of switches) box.checked ||= Boolean(count?.classes.includes(box.dataset.class));
    const panel = byId("witnesses");
    panel.hidden = !witnesses.length;
    button?.closest("section").append(panel);
    byId("witness-list").replaceChildren();
    listWitnesses();
    chosen = null;
    draw();
  }

  function listWitnesses() {
    const list = byId("witness-list");
    const start = list.childElementCount;
    for (const object of witnesses.slice(start, start + WITNESSES_AT_A_TIME)) {
      const button = lorelake.element("button", { type: "button", onclick: () => visit(object) }, object.id);
      list.append(lorelake.element("li", {}, button));
    }
    byId("more-witnesses").hidden = list.childElementCount === witnesses.length;
    return list.children[start]?.firstChild;
  }

  function switchOn(isWanted) {
    for (const box of switches) box.checked = isWanted(box.dataset.class);
    showCount(null);
  }

  function writeAddress() {
    const on = switches.filter((box) => box.checked).map((box) => box.dataset.class);
    const classes = on.length === switches.length ? [] : on.length ? on : [""];
    const state = new URLSearchParams(classes.map((name) => ["class", name]));
    if (count) state.set("count", data.counts.indexOf(count));
    if (chosen) state.set("object", chosen.id);
    const hash = state.size ? `#${state}` : "";
    if (hash !== location.hash) history.replaceState(null, "", location.pathname + hash);
  }

  // What the map does not have is ignored. An empty class stands for none.
  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const classes = asked.getAll("class").filter((name) => !name || switches.some((box) => box.dataset.class === name));
    for (const box of switches) box.checked = !classes.length || classes.includes(box.dataset.class);
    showCount(countButtons.find((button) => button.dataset.count === asked.get("count")));
    if (objectsById.has(asked.get("object"))) visit(objectsById.get(asked.get("object")));
  }

  const actions = {
    "zoom-in": () => viewer.zoomBy(1.5),
    "zoom-out": () => viewer.zoomBy(1 / 1.5),
    whole: () => viewer.showWhole(),
    previous: () => step(-1),
    next: () => step(1),
    close: () => choose(null),
    all: () => switchOn(() => true),
    none: () => switchOn(() => false),
    only: (button) => switchOn((name) => name === button.dataset.only),
    more: () => listWitnesses().focus(),
    count: (button) => {
      showCount(button.getAttribute("aria-pressed") === "true" ? null : button);
      viewer.showWhole();
    },
  };
  for (const button of all("button[data-action]")) {
    button.addEventListener("click", () => actions[button.dataset.action](button));
  }
  for (const box of [...switches, byId("show-boxes")]) box.addEventListener("change", draw);
  lorelake.shortcuts({ j: actions.next, k: actions.previous, Escape: () => showCount(null) });
  // The skip link's fragment is a place on the page.
  addEventListener("hashchange", () => (byId(location.hash.slice(1)) ? writeAddress() : followAddress()));
  byId("show-boxes").checked = data.objects.length > 0 && data.objects.length <= MOST_BOXES;
  followAddress();
})();
