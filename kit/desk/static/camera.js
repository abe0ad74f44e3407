// Between the table's coordinates and the screen's, always at the same scale across and up.

class Camera {
  constructor(element, changed) {
    Object.assign(this, { element, changed, zoom: 1, centre: [0, 0], sheet: { width: 1, depth: 1, margin: 0 } });
    this.measure();
  }

  /** Notes the element's size. Asking for it at every point would lay the page out again each time. */
  measure() {
    this.size = [this.element.clientWidth || 1, this.element.clientHeight || 1];
  }

  /** Pixels to one unit of the table. */
  get scale() {
    const { width, depth, margin } = this.sheet;
    return this.zoom * Math.min(this.size[0] / (width + 2 * margin), this.size[1] / (depth + 2 * margin));
  }

  toPixel([x, y]) {
    const [[width, height], scale] = [this.size, this.scale];
    return [width / 2 + (x - this.centre[0]) * scale, height / 2 - (y - this.centre[1]) * scale];
  }

  toTable([left, top]) {
    const [[width, height], scale] = [this.size, this.scale];
    return [this.centre[0] + (left - width / 2) / scale, this.centre[1] - (top - height / 2) / scale];
  }

  fit(sheet = this.sheet) {
    Object.assign(this, { sheet, zoom: 1, centre: [sheet.width / 2, sheet.depth / 2] });
    this.changed();
  }

  /** Zooms by a factor, and puts a point of the table under a pixel. */
  hold(point, pixel, factor = 1) {
    this.zoom = clamp(this.zoom * factor, 1, 16);
    const [x, y] = plus(this.centre, minus(point, this.toTable(pixel)));
    this.centre = [clamp(x, 0, this.sheet.width), clamp(y, 0, this.sheet.depth)];
    this.changed();
  }

  zoomBy(factor, pixel = times(this.size, 0.5)) {
    if (this.zoom * factor <= 1) this.fit();
    else this.hold(this.toTable(pixel), pixel, factor);
  }
}
