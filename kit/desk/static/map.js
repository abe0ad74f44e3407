// One view of the live map. Python owns the truth; a view holds only its camera and the gesture in hand.

const LAYERS = [0, 1, 2, 3, 4];
const TRAITS = [["0"], ["1a", "1b", "1c", "1d", "1e", "1f"], ["2"], ["3"], ["4"]].map((parts) => parts.map((part) => `layer_${part}`));
const PATIENCE = 2000; // milliseconds that a drop waits for Python
const SILENCE = "Python hasn't answered. Wait if it is busy; if it was restarted, run the cell again.";
const HELP = `Drag a piece to move it; with Shift, one team alone.
Space or right-click in a drag: a waypoint.
The round handle, or Q and E: turn. Square grips: resize or reshape.
Arrow keys: nudge; with Shift, further.
Wheel or pinch: zoom. Drag the ground: pan.
The ruler measures edge to edge; with Shift, point to point.
Esc: let go. Ctrl+Z, Ctrl+Y: undo, redo.`;

/** Gives an element a span for each row, in order, and builds only those that it doesn't already have. */
function renew(parent, rows, build) {
  const wanted = new Map(rows.map((row) => [JSON.stringify([row, isDark()]), row]));
  for (const child of [...parent.children]) if (!wanted.has(child.key)) child.remove();
  for (const [place, [key, row]] of [...wanted].entries()) {
    const there = parent.children[place] ?? null;
    if (there?.key !== key) build(parent.insertBefore(Object.assign(document.createElement("span"), { key }), there), row);
  }
  while (parent.children.length > wanted.size) parent.lastChild.remove();
}

class MapView {
  constructor(model, el, signal) {
    Object.assign(this, { model, layers: LAYERS.map(() => []), filledFrom: [], preview: {}, selected: model.get("selected") });
    this.stage = Object.assign(make("div", "zz-stage", el), { tabIndex: 0, ariaLabel: "The map" });
    this.stage.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    this.backdrop = Object.assign(make("img", "zz-backdrop", this.stage), { alt: "" });
    this.plot = make("div", "zz-plot", this.stage);
    this.labels = make("div", "zz-labels", this.stage);
    this.camera = new Camera(this.stage, () => this.aim());
    this.overlay = new Overlay(this.stage, this.camera);
    this.tip = make("div", "zz-tip", this.stage);
    this.notice = make("div", "zz-notice", this.stage, "Unrolling the map…");
    const foot = make("div", "zz-foot", el);
    this.legend = make("div", "zz-legend", foot);
    this.addTools(make("div", "zz-tools", foot), el);
    this.gestures = new Gestures(this, signal);
    this.follow(signal);
    this.stage.map = this; // for the browser tests
  }

  addTools(bar, el) {
    const tool = (text, title, onclick) => Object.assign(make("button", "", bar, text), { title, onclick });
    const ruler = tool("Ruler", "Measure from edge to edge", () => {
      ruler.ariaPressed = this.measuring = !this.measuring;
      this.show({ tape: null });
    });
    tool("+", "Zoom in", () => this.camera.zoomBy(1.5));
    tool("−", "Zoom out", () => this.camera.zoomBy(1 / 1.5));
    tool("Fit", "Show the whole table", () => this.camera.fit());
    tool("Full screen", "Fill the screen with the desk, or go back", () =>
      document.fullscreenElement ? document.exitFullscreen() : (el.closest(".zz-desk") ?? el).requestFullscreen(),
    );
    tool("?", "Mouse and keys", () => this.showTip(this.tip.textContent ? null : HELP, this.camera.size));
  }

  async follow(signal) {
    const { model } = this;
    const on = (event, handler) => listen(model, event, handler, signal);
    this.doc = await embed(model, model.get("figure"), this.plot, signal);
    if (signal.aborted) return;
    for (const layer of LAYERS) for (const trait of TRAITS[layer]) on(`change:${trait}`, () => this.fill(layer));
    on("change:labels", () => this.letter());
    on("change:backdrop", () => this.underlay());
    on("change:sheet", () => this.unroll());
    on("change:revision", () => queueMicrotask(() => this.settle())); // once the layers that came with it are in
    on("msg:custom", (message) => message.type === "tape" && this.preview.tape && this.show({ tape: message.ends }));
    const resizes = new ResizeObserver(() => [this.camera.measure(), this.aim()]);
    this.camera.measure();
    resizes.observe(this.stage);
    signal.addEventListener("abort", () => resizes.disconnect());
    const paint = () => [this.unroll(), LAYERS.forEach((layer) => this.fill(layer)), this.letter()];
    onThemeChange(paint, signal);
    paint();
    this.underlay();
    this.settle();
    this.keepInView(signal);
  }

  /** A desk that is half off the screen would hide its tray, so using it brings it into view. */
  keepInView(signal) {
    if (signal.aborted) return;
    if (!this.stage.isConnected) return requestAnimationFrame(() => this.keepInView(signal));
    const desk = this.stage.closest(".zz-desk");
    if (!desk) return;
    const reveal = () => desk.offsetHeight < innerHeight && desk.scrollIntoView({ block: "nearest" });
    desk.addEventListener("click", (event) => event.target.closest("button, .zz-stage") && reveal(), { signal });
    // Run All stops at the last cell, which may be at the desk's top, or far below a desk that leads the notebook.
    const { top } = desk.getBoundingClientRect();
    const leads = desk.closest(".jp-Notebook")?.querySelector(".jp-CodeCell").contains(desk);
    if (leads || (top > 0 && top < innerHeight)) reveal();
  }

  ink(name) {
    return name ? (this.model.get("palette")[name]?.[Number(isDark())] ?? name) : null;
  }

  /** Sets a bokeh source's data from rows, with a function for each column. */
  pour(name, rows, columns) {
    const data = Object.entries(columns).map(([column, read]) => [column, rows.map(read)]);
    this.doc.get_model_by_name(name).data = Object.fromEntries(data);
  }

  fill(layer) {
    const from = [isDark(), ...TRAITS[layer].map((trait) => this.model.get(trait))];
    if (from.every((each, i) => each === this.filledFrom[layer]?.[i])) return; // several traits changed at once
    this.filledFrom[layer] = from;
    const marks = (this.layers[layer] = from.slice(1).flatMap((part) => JSON.parse(part)));
    const stroke = { line: (m) => this.ink(m.line), width: (m) => m.width, dash: (m) => (m.dashed ? [4, 3] : []) };
    const rings = (axis) => (m) => m.areas.map((area) => area.map((ring) => ring.map((point) => point[axis])));
    const runs = (axis) => (m) => m.lines.flatMap((line) => [...line.map((point) => point[axis]), NaN]);
    const areas = { xs: rings(0), ys: rings(1), fill: (m) => this.ink(m.fill), opacity: (m) => m.opacity };
    this.pour(`areas ${layer}`, marks.filter((m) => m.areas.length), { ...areas, ...stroke });
    this.pour(`lines ${layer}`, marks.filter((m) => m.lines.length), { xs: runs(0), ys: runs(1), ...stroke });
  }

  /** Labels are elements, since bokeh would measure and paint them all again whenever anything moved. */
  letter() {
    renew(this.labels, JSON.parse(this.model.get("labels")), (element, { x, y, right, down, text, ink, size, tag }) => {
      element.textContent = text;
      Object.assign(element.style, {
        left: `calc(var(--west) + ${x} * var(--scale) + ${right}px)`,
        top: `calc(var(--south) - ${y} * var(--scale) + ${down}px)`,
        color: this.ink(ink),
        fontSize: `${size}px`,
        background: tag ? `color-mix(in srgb, ${this.ink("paper")} 80%, transparent)` : "",
      });
    });
  }

  unroll() {
    const sheet = this.model.get("sheet");
    const { width, depth } = this.camera.sheet;
    if (sheet.width === width && sheet.depth === depth) this.camera.sheet = sheet;
    else this.camera.fit(sheet);
    renew(this.legend, sheet.legend, (entry, role) => {
      const swatch = make("i", role.fill ? "" : "zz-line", entry);
      const fill = role.fill && `color-mix(in srgb, ${this.ink(role.fill)} ${100 * role.opacity}%, ${this.ink("table")})`;
      Object.assign(swatch.style, { background: fill, borderColor: this.ink(role.line) ?? "transparent" });
      swatch.style.borderStyle = role.dashed ? "dashed" : "solid";
      entry.append(role.name);
    });
  }

  underlay() {
    const address = this.model.get("backdrop");
    this.backdrop.hidden = !address;
    if (address) this.backdrop.src = address;
  }

  aim() {
    const plot = this.doc?.get_model_by_name("map");
    const [[west, north], [east, south]] = [[0, 0], this.camera.size].map((pixel) => this.camera.toTable(pixel));
    plot?.x_range.setv({ start: west, end: east });
    plot?.y_range.setv({ start: south, end: north });
    const { sheet, scale } = this.camera;
    const [left, top] = this.camera.toPixel([0, sheet.depth]);
    this.backdrop.style.cssText = `left:${left}px;top:${top}px;width:${sheet.width * scale}px;height:${sheet.depth * scale}px`;
    this.labels.style.cssText = `--west:${left}px;--south:${top + sheet.depth * scale}px;--scale:${scale}px`;
    this.show({});
  }

  selectedMarks() {
    const key = this.selected;
    return key ? this.layers.flat().filter((mark) => mark.key === key || mark.group === key) : [];
  }

  show(changes) {
    this.overlay.draw({ ...Object.assign(this.preview, changes), selected: this.selectedMarks() });
  }

  showTip(text, [x, y] = [0, 0]) {
    this.tip.textContent = text ?? "";
    if (!text) return;
    const [width, height] = this.camera.size;
    const left = x + 14 + this.tip.offsetWidth > width ? x - 14 - this.tip.offsetWidth : x + 14;
    const top = y + 14 + this.tip.offsetHeight > height ? y - 8 - this.tip.offsetHeight : y + 14;
    this.tip.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
  }

  send(message) {
    try {
      this.model.send(message);
    } catch {
      this.notice.textContent = SILENCE; // the kernel has been restarted
    }
  }

  pick(key) {
    this.selected = key;
    this.show({});
    this.send({ type: "pick", key });
  }

  drop(details) {
    this.submit({ type: "drop", ...details });
  }

  /** Sends a gesture, whose preview stays until Python has answered this very message, or has failed to. */
  submit(message) {
    this.ticket = Math.random().toString(36);
    this.send({ ...message, ticket: this.ticket });
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => {
      this.ticket = null;
      this.show({ ghost: null, sketch: null });
      this.notice.textContent = SILENCE;
    }, PATIENCE);
  }

  settle() {
    const { number, ticket } = this.model.get("revision");
    const inHand = this.gestures.gesture || this.gestures.nudged;
    if (ticket === this.ticket) {
      clearTimeout(this.waiting);
      this.ticket = null;
    }
    this.notice.textContent = "";
    if (!inHand && !this.ticket) this.selected = this.model.get("selected");
    this.show(inHand || this.ticket ? {} : { ghost: null, sketch: null });
    this.stage.dataset.revision = number;
  }
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    el.classList.add("zz-map");
    new MapView(model, el, life.signal);
    return () => life.abort();
  },
};
