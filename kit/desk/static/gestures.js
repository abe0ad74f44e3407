// Mouse, touch and keys. Bokeh's own pan events lose a drag that starts slowly, so these are native.
// Each gesture is previewed here, and Python hears of it when it ends, or as it goes if the desk asks to.

const SLACK = { mouse: 6, pen: 8, touch: 14 }; // pixels by which a pointer may miss
const TREMOR = 3; // pixels that a click may wander
const DOUBLE = 400; // milliseconds within which a second click on one spot is not meant
const ROOMY = 26; // pixels between two bends that leave room for a grip to add another
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TURNS = { q: 15, e: -15, Q: 1, E: -1 };
const stillGhost = () => ({ by: [0, 0], via: [], turn: 0 });

class Gestures {
  constructor(map, signal) {
    Object.assign(this, { map, camera: map.camera, pointers: new Map(), gesture: null });
    const on = (name, options = {}) => map.stage.addEventListener(name, (e) => this[name](e), { signal, ...options });
    for (const name of ["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"]) on(name);
    for (const name of ["keydown", "contextmenu"]) on(name);
    on("wheel", { passive: false });
    map.overlay.grips = () => this.grips();
    listen(map.model, "change:revision", () => this.answered(), signal);
  }

  pixel(event) {
    const box = this.map.stage.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  markUnder(event) {
    const slack = (SLACK[event.pointerType] ?? SLACK.mouse) / this.camera.scale;
    return markAt(this.camera.toTable(this.pixel(event)), this.map.layers, slack);
  }

  isOnHandle(event) {
    const handle = this.map.overlay.handle(this.map.selectedMarks());
    return handle && apart(handle, this.pixel(event)) < 4 + (SLACK[event.pointerType] ?? SLACK.mouse);
  }

  /** The selection's grips, once Python has caught up with what is selected. A line's bends come first. */
  grips() {
    const { model, selected } = this.map;
    const grips = (selected === model.get("selected") && model.get("grips")) || { points: [] };
    if (!grips.runs) return grips;
    const bends = grips.runs.flatMap((run) => run.map((point, i) => [run[i - 1] ?? point, point, run[i + 1] ?? point]));
    const legs = bends.filter(([before, point]) => apart(before, point) * this.camera.scale > ROOMY);
    const spans = [...bends, ...legs.map(([before, point]) => [before, times(plus(before, point), 0.5), point])];
    return { points: spans.map((span) => span[1]), spans, bends: bends.length };
  }

  /** The number of the grip under the pointer, or -1. */
  gripUnder(event) {
    const distances = this.grips().points.map((point) => apart(this.camera.toPixel(point), this.pixel(event)));
    const least = Math.min(...distances);
    return least <= (SLACK[event.pointerType] ?? SLACK.mouse) ? distances.indexOf(least) : -1;
  }

  pointerdown(event) {
    if (event.button > 1 || event.target.closest("button")) return;
    event.preventDefault();
    this.map.stage.focus({ preventScroll: true });
    this.map.stage.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.pixel(event));
    this.map.showTip(null);
    this.sendNudge();
    this.map.show({ tape: null });
    this.origin = this.pixel(event);
    this.travelled = this.pointers.size > 1;
    this.gesture = this.begin(event, this.camera.toTable(this.origin), this.markUnder(event));
  }

  begin(event, start, mark) {
    if (this.pointers.size > 1) return this.pinch();
    if (event.button === 1) return this.pan(start, mark);
    if (this.map.measuring) return this.measure(start, event.shiftKey ? null : mark);
    if (this.map.model.get("sketching")) return this.sketch(start);
    if (this.isOnHandle(event)) return this.turn(start);
    if (this.gripUnder(event) >= 0) return this.pull(start, this.gripUnder(event));
    return mark?.movable ? this.drag(start, (!event.shiftKey && mark.group) || mark.key) : this.pan(start, mark);
  }

  pointermove(event) {
    const pixel = this.pixel(event);
    if (!this.gesture) return this.hover(event, pixel);
    this.pointers.set(event.pointerId, pixel);
    this.travelled ||= apart(pixel, this.origin) > TREMOR;
    if (this.travelled) this.gesture.move(this.camera.toTable(pixel), event);
  }

  pointerup(event) {
    const [gesture, point] = [this.gesture, this.camera.toTable(this.pixel(event))];
    this.pointers.delete(event.pointerId);
    this.gesture = null;
    if (gesture) Object.assign(this, { awaiting: false, unreported: null }); // the drop says it all
    if (this.travelled) gesture?.end?.(point, event);
    else if (!this.repeats(event)) gesture?.click?.(point);
    this.clicked = this.travelled ? null : { pixel: this.pixel(event), time: event.timeStamp };
  }

  /** Whether the pointer is still on the spot that it has only just clicked. */
  repeats(event) {
    const { pixel, time } = this.clicked ?? {};
    return pixel && event.timeStamp < time + DOUBLE && apart(pixel, this.pixel(event)) <= TREMOR;
  }

  pointercancel() {
    this.pointers.clear();
    this.report({ key: "" }); // nothing is in the hand any more
    this.gesture = null;
    this.map.show({ ghost: null, tape: null, sketch: null });
  }

  pointerleave() {
    this.map.showTip(null);
  }

  hover(event, pixel) {
    if (!this.repeats(event)) this.clicked = null;
    const mark = event.target.closest("button") ? null : this.markUnder(event);
    const aiming = this.map.measuring || this.map.model.get("sketching");
    const grabbing = mark?.movable || this.isOnHandle(event);
    this.map.stage.style.cursor = aiming || this.gripUnder(event) >= 0 ? "crosshair" : grabbing ? "grab" : "";
    this.map.showTip(mark?.tip, pixel);
  }

  /** Tells Python what a drop would be. Only the latest waits while it answers, so a slow answer builds no queue. */
  report(drop) {
    if (!this.map.model.get("reports_drags")) return;
    this.unreported = this.awaiting ? drop : null;
    if (!this.awaiting) this.map.send({ type: "drag", ...drop });
    this.awaiting = true;
  }

  answered() {
    this.awaiting = false;
    if (this.unreported) this.report(this.unreported);
  }

  drag(start, key) {
    const ghost = stillGhost();
    this.map.pick(key);
    return {
      move: (point) => {
        this.map.show({ ghost: Object.assign(ghost, { by: minus(point, start) }) });
        this.report({ key, by: ghost.by });
      },
      waypoint: () => this.travelled && ghost.via.push(ghost.by) && this.map.show({ ghost }),
      end: (at) => this.map.drop({ key, at, by: minus(at, start), via: ghost.via }),
      click: (at) => this.map.send({ type: "click", key, at }),
    };
  }

  turn(start) {
    const [ghost, key, { centre }] = [stillGhost(), this.map.selected, boundsOf(this.map.selectedMarks())];
    return {
      move: (point, event) => {
        const [angle, step] = [((bearing(centre, point) - bearing(centre, start) + 540) % 360) - 180, event.shiftKey ? 15 : 1];
        this.map.show({ ghost: Object.assign(ghost, { turn: Math.round(angle / step) * step }) });
        this.report({ key, turn: ghost.turn });
      },
      end: () => this.map.drop({ key, turn: ghost.turn }),
    };
  }

  /** A box's corner stretches the selection; a line's bend moves alone, and a click takes it out. */
  pull(start, grip) {
    const [key, { box, points, spans, bends }] = [this.map.selected, this.grips()];
    const pulled = (point) => ({ key, grip, points: [points[grip]], at: plus(points[grip], minus(point, start)) });
    const preview = (to) => (box ? { ghost: stretching(points, grip, to) } : { sketch: spans[grip].with(1, to) });
    return {
      move: (point) => {
        this.map.show(preview(pulled(point).at));
        this.report(pulled(point));
      },
      end: (point) => this.map.drop(pulled(point)),
      click: () => grip < bends && this.map.send({ type: "delete", key, points: [points[grip]] }),
    };
  }

  pan(start, mark) {
    return {
      move: (_, event) => this.camera.zoom > 1 && this.camera.hold(start, this.pixel(event)),
      click: (at) => this.map.send({ type: "click", key: mark?.group ?? mark?.key ?? "", at }),
    };
  }

  pinch() {
    this.map.show({ ghost: null, sketch: null });
    this.report({ key: "" });
    const fingers = () => [...this.pointers.values()].slice(0, 2);
    const between = () => times(plus(...fingers()), 0.5);
    const [anchor, spread, zoom] = [this.camera.toTable(between()), apart(...fingers()) || 1, this.camera.zoom];
    return { move: () => this.camera.hold(anchor, between(), (zoom * apart(...fingers())) / spread / this.camera.zoom) };
  }

  measure(start, mark) {
    return {
      move: (point) => this.map.show({ tape: [start, point] }),
      end: (point, event) => {
        const keys = [mark, event.shiftKey ? null : this.markUnder(event)].map((each) => each?.key ?? "");
        this.map.send({ type: "measure", ends: [start, point], keys });
      },
    };
  }

  sketch(start) {
    const points = [start];
    return {
      move: (point) => {
        if (apart(point, points.at(-1)) * this.camera.scale > TREMOR) points.push(point);
        this.map.show({ sketch: points });
      },
      end: () => this.map.submit({ type: "sketch", points }),
      click: (at) => this.map.send({ type: "click", key: "", at }),
    };
  }

  /** The wheel scrolls the page until the map has been clicked, so that it never traps a reader. */
  wheel(event) {
    if (!event.ctrlKey && document.activeElement !== this.map.stage) return;
    event.preventDefault();
    this.camera.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 400), this.pixel(event));
  }

  contextmenu(event) {
    if (!this.gesture) return;
    event.preventDefault();
    event.stopPropagation();
    this.gesture.waypoint?.();
  }

  keydown(event) {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const marks = this.gesture ? [] : this.map.selectedMarks();
    if (event.target !== this.map.stage) return;
    if (ctrlKey || metaKey) {
      if (!/^[zy]$/i.test(key)) return;
      this.map.send({ type: shiftKey || key === "y" ? "redo" : "undo" });
    } else if (key === " ") {
      if (!event.repeat) this.gesture?.waypoint?.();
    } else if (key === "Escape") {
      this.nudged = null;
      this.pointercancel();
    } else if (key in ARROWS && marks.some((mark) => mark.movable)) {
      this.nudge(times(ARROWS[key], this.camera.sheet.nudge * (shiftKey ? 10 : 1)), 0);
    } else if (key in TURNS && marks.some((mark) => mark.turnable)) {
      this.nudge([0, 0], TURNS[key]);
    } else if (["Delete", "Backspace"].includes(key) && marks.length) {
      this.map.send({ type: "delete", key: this.map.selected });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** A run of key presses becomes one action, sent once the keys rest. */
  nudge(by, turn) {
    const ghost = (this.nudged ??= { ...stillGhost(), key: this.map.selected });
    this.map.show({ ghost: Object.assign(ghost, { by: plus(ghost.by, by), turn: ghost.turn + turn }) });
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.sendNudge(), 400);
  }

  sendNudge() {
    if (this.nudged) this.map.drop(this.nudged);
    this.nudged = null;
  }
}
