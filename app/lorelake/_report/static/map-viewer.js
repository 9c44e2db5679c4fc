"use strict";
// Pans and zooms an SVG whose units are a map's pixels, by mouse, touch and keys.

class MapViewer {
  static MOST_SCREEN_PX = 40; // for one pixel of the map
  static TAP_PX = 6;

  constructor(svg, width, height, { onMove, onTap }) {
    Object.assign(this, { svg, width, height, onMove, onTap });
    this.x = width / 2;
    this.y = height / 2;
    this.zoom = 1;
    this.pointers = new Map();
    svg.addEventListener("keydown", (event) => this.press(event));
    svg.addEventListener("wheel", (event) => this.roll(event), { passive: false });
    svg.addEventListener("dblclick", (event) => this.zoomBy(2, this.pointAt(event)));
    svg.addEventListener("pointerdown", (event) => this.grab(event));
    svg.addEventListener("pointermove", (event) => this.drag(event));
    svg.addEventListener("pointerup", (event) => this.release(event));
    svg.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    new ResizeObserver(() => this.update()).observe(svg);
  }

  get wholeScale() {
    return Math.min(this.svg.clientWidth / this.width, this.svg.clientHeight / this.height) || 1;
  }

  // Screen pixels for each of the map's.
  get scale() {
    return this.wholeScale * this.zoom;
  }

  get box() {
    const [across, down] = [this.svg.clientWidth / this.scale / 2, this.svg.clientHeight / this.scale / 2];
    return [this.x - across, this.y - down, this.x + across, this.y + down];
  }

  pointAt({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    const [x0, y0] = this.box;
    return [x0 + (clientX - left) / this.scale, y0 + (clientY - top) / this.scale];
  }

  setZoom(zoom) {
    this.zoom = Math.max(1, Math.min(zoom, MapViewer.MOST_SCREEN_PX / this.wholeScale));
  }

  zoomBy(factor, [x, y] = [this.x, this.y]) {
    const before = this.zoom;
    this.setZoom(before * factor);
    this.x = x + ((this.x - x) * before) / this.zoom;
    this.y = y + ((this.y - y) * before) / this.zoom;
    this.update();
  }

  panBy(screenX, screenY) {
    this.x += screenX / this.scale;
    this.y += screenY / this.scale;
    this.update();
  }

  showWhole() {
    this.zoom = 1;
    this.update();
  }

  // Centres a box, at a size that leaves its neighbours in sight.
  show([x0, y0, x1, y1]) {
    const screen = Math.min(this.svg.clientWidth, this.svg.clientHeight);
    this.setZoom(screen / (8 * Math.max(x1 - x0, y1 - y0, 12)) / this.wholeScale);
    [this.x, this.y] = [(x0 + x1) / 2, (y0 + y1) / 2];
    this.update();
  }

  update() {
    const within = (centre, seen, size) =>
      seen >= size ? size / 2 : Math.max(seen / 2, Math.min(centre, size - seen / 2));
    const [across, down] = [this.svg.clientWidth / this.scale, this.svg.clientHeight / this.scale];
    this.x = within(this.x, across, this.width);
    this.y = within(this.y, down, this.height);
    this.svg.setAttribute("viewBox", [this.x - across / 2, this.y - down / 2, across, down].join(" "));
    this.svg.classList.toggle("is-zoomed", this.zoom > 1);
    this.svg.classList.toggle("is-enlarged", this.scale * devicePixelRatio > 1);
    this.onMove();
  }

  press(event) {
    const step = 80;
    const action = {
      ArrowLeft: () => this.panBy(-step, 0),
      ArrowRight: () => this.panBy(step, 0),
      ArrowUp: () => this.panBy(0, -step),
      ArrowDown: () => this.panBy(0, step),
      "+": () => this.zoomBy(1.5),
      "=": () => this.zoomBy(1.5),
      "-": () => this.zoomBy(1 / 1.5),
      0: () => this.showWhole(),
      Enter: () => this.onTap([this.x, this.y]),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  // Until the map has been clicked, the wheel scrolls the page. A touchpad's pinch comes with Ctrl.
  roll(event) {
    if (!event.ctrlKey && document.activeElement !== this.svg) return;
    event.preventDefault();
    const pixels = event.deltaMode ? event.deltaY * 30 : event.deltaY;
    this.zoomBy(Math.exp(-Math.max(-40, Math.min(pixels, 40)) / 120), this.pointAt(event));
  }

  grab(event) {
    if (event.button) return;
    this.svg.setPointerCapture(event.pointerId);
    this.travelled = this.pointers.size ? Infinity : 0;
    this.pointers.set(event.pointerId, event);
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.set(event.pointerId, event);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    const apart = (one, two) => Math.hypot(one.clientX - two.clientX, one.clientY - two.clientY);
    this.travelled += apart(last, event);
    if (other) this.zoomBy(apart(event, other) / (apart(last, other) || 1), this.pointAt(other));
    else this.panBy(last.clientX - event.clientX, last.clientY - event.clientY);
  }

  release(event) {
    if (this.pointers.delete(event.pointerId) && this.travelled < MapViewer.TAP_PX) this.onTap(this.pointAt(event));
  }
}
