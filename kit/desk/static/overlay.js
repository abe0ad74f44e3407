// What is drawn over the map while the mouse works: the selection, a ghost, the ruler, a sketch.

const HANDLE = 22; // pixels from the selection up to its turning handle
const GRIP = 7; // pixels across a grip

class Overlay {
  constructor(parent, camera) {
    this.camera = camera;
    this.grips = () => ({ points: [] });
    this.svg = this.add("svg", { class: "zz-overlay" }, parent);
  }

  add(tag, attributes, parent = this.svg) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    parent.append(node);
    return node;
  }

  strokes(strokes, className) {
    const d = strokes.map((stroke) => "M" + stroke.map((point) => this.camera.toPixel(point)).join("L")).join("");
    this.add("path", { d, class: className });
  }

  dot(pixel, r, className) {
    this.add("circle", { cx: pixel[0], cy: pixel[1], r, class: className });
  }

  caption(point, text) {
    const [left, top] = this.camera.toPixel(point);
    const x = clamp(left, 60, this.camera.size[0] - 60);
    this.add("text", { x, y: Math.max(top - 16, 14), class: "zz-caption" }).textContent = text;
  }

  /** A length in the first few of the sheet's scales. */
  reading(length, count) {
    const scales = this.camera.sheet.scales.slice(0, count);
    return scales.map(([factor, sign]) => (length * factor).toFixed(1) + sign).join(" · ");
  }

  /** The pixel of the handle that turns these marks, if they turn. */
  handle(marks) {
    if (!marks.some((mark) => mark.turnable)) return null;
    const { centre, top } = boundsOf(marks);
    const [x, y] = this.camera.toPixel([centre[0], top]);
    return [x, Math.max(y - HANDLE, 8)];
  }

  draw({ selected, ghost, tape, sketch }) {
    this.svg.replaceChildren();
    if (selected.length) this.drawSelection(selected, !ghost);
    if (selected.length && !ghost) this.drawGrips(this.grips());
    if (ghost && selected.length) this[ghost.size ? "drawStretch" : "drawGhost"](selected, ghost);
    if (sketch) this.strokes([sketch], "zz-tape");
    if (tape) {
      this.strokes([tape], "zz-tape");
      for (const end of tape) this.dot(this.camera.toPixel(end), 2.5, "zz-knot");
      this.caption(times(plus(...tape), 0.5), this.reading(pathLength(tape), 3));
    }
  }

  drawSelection(marks, withHandle) {
    this.strokes(marks.flatMap(strokesOf), "zz-selected");
    const handle = withHandle && this.handle(marks);
    if (!handle) return;
    this.add("path", { d: `M${handle}v${HANDLE - 3}`, class: "zz-stalk" });
    this.dot(handle, 6, "zz-handle");
  }

  drawGrips({ box, points, bends = points.length }) {
    if (box) this.strokes([[...points, points[0]]], "zz-box");
    for (const [x, y] of points.slice(0, bends).map((point) => this.camera.toPixel(point))) {
      this.add("rect", { x: x - GRIP / 2, y: y - GRIP / 2, width: GRIP, height: GRIP, class: "zz-handle" });
    }
    for (const point of points.slice(bends)) this.dot(this.camera.toPixel(point), 3, "zz-between");
  }

  drawStretch(marks, { to, size, carries }) {
    this.strokes(marks.flatMap(strokesOf).map((stroke) => stroke.map(carries)), "zz-ghost");
    this.caption(to, size.map((side) => this.reading(side, 1)).join(" × "));
  }

  drawGhost(marks, { by, via, turn }) {
    const { centre } = boundsOf(marks);
    const carry = (point) => plus(turned(point, turn, centre), by);
    this.strokes(marks.flatMap(strokesOf).map((stroke) => stroke.map(carry)), "zz-ghost");
    const path = [[0, 0], ...via, by].map((offset) => plus(centre, offset));
    this.strokes([path], "zz-tape");
    for (const waypoint of path.slice(1, -1)) this.dot(this.camera.toPixel(waypoint), 3, "zz-knot");
    this.caption(path.at(-1), turn ? `${Math.round(turn)}°` : this.reading(pathLength(path), 1));
  }
}
