"use strict";
// Fades classes by rewriting the opacities in a palette PNG, which takes the same time whatever the map holds.

class MapPalette {
  static PREFIX = "data:image/png;base64,";

  constructor(image) {
    this.image = image;
    this.png = atob(image.getAttribute("href").slice(MapPalette.PREFIX.length));
    const byte = (at) => this.png.charCodeAt(at);
    const length = (at) => (byte(at) << 24) | (byte(at + 1) << 16) | (byte(at + 2) << 8) | byte(at + 3);
    let chunk = 8; // each is its length, its type, its data and a checksum
    while (!this.png.startsWith("tRNS", chunk + 4)) chunk += length(chunk) + 12;
    this.start = chunk + 4;
    this.end = chunk + 8 + length(chunk);
  }

  // `opacities` maps a palette slot to a number from 0 to 1.
  paint(opacities) {
    const bytes = Array.from(this.png.slice(this.start, this.end), (letter) => letter.charCodeAt(0));
    for (const [slot, opacity] of opacities) bytes[4 + slot] = Math.round(opacity * 255);
    const sum = MapPalette.crc32(bytes);
    const chunk = String.fromCharCode(...bytes, ...[24, 16, 8, 0].map((shift) => (sum >>> shift) & 255));
    const uri = MapPalette.PREFIX + btoa(this.png.slice(0, this.start) + chunk + this.png.slice(this.end + 4));
    if (uri !== this.image.getAttribute("href")) this.image.setAttribute("href", uri);
  }

  static crc32(bytes) {
    let sum = -1;
    for (const byte of bytes) {
      sum ^= byte;
      for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum;
  }
}
