"use strict";
// Finds the object at a point by its pixels, since boxes overlap. object_shapes.py packs the runs.

class MapShapes {
  constructor(packed, objects, width) {
    Object.assign(this, { packed, objects, width });
  }

  async unpack() {
    const bytes = Uint8Array.from(atob(this.packed), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint32Array(await new Response(stream).arrayBuffer());
  }

  /** The candidate that has the pixel at this point, else the nearest within reach, else null. */
  async nearest([x, y], candidates, reach) {
    const runs = await (this.runs ??= this.unpack());
    const distanceTo = (x0, y0, x1, y1) => Math.hypot(Math.max(x0 - x, 0, x - x1), Math.max(y0 - y, 0, y - y1));
    const distances = new Map();
    for (let at = 0, start = 0; at < runs.length; at += 3) {
      start += runs[at];
      const [left, top, object] = [start % this.width, Math.floor(start / this.width), this.objects[runs[at + 2]]];
      distances.set(object, Math.min(distanceTo(left, top, left + runs[at + 1], top + 1), distances.get(object) ?? Infinity));
    }
    // An object without runs is known only by its box, which yields to a pixel that is certain.
    const distance = (object) => distances.get(object) ?? distanceTo(...object.box) + 0.01;
    return candidates.filter((object) => distance(object) <= reach).sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }
}
