// The little geometry that the browser needs: what is under the pointer, and where a dragged thing would be.

const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const times = (a, factor) => [a[0] * factor, a[1] * factor];
const apart = (a, b) => Math.hypot(...minus(a, b));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
const pathLength = (points) => points.slice(1).reduce((sum, point, i) => sum + apart(point, points[i]), 0);
const strokesOf = (mark) => [...mark.areas.flat(), ...mark.lines];

function turned(point, degrees, about) {
  const [[x, y], angle] = [minus(point, about), (degrees * Math.PI) / 180];
  return plus(about, [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]);
}

/** A box with one corner pulled `to` a point and the opposite one held: its new `size`, and where it `carries` a point. */
function stretching(corners, grip, to) {
  const held = corners[(grip + 2) % 4];
  const angle = bearing(corners[0], corners[1]);
  const square = (point) => minus(turned(point, -angle, held), held);
  const [before, after] = [square(corners[grip]), square(to)];
  const factors = after.map((side, axis) => Math.max(side / before[axis], 0.05));
  const scaled = (sides) => sides.map((side, axis) => side * factors[axis]);
  return { to, size: scaled(before).map(Math.abs), carries: (point) => turned(plus(held, scaled(square(point))), angle, held) };
}

function boundsOf(marks) {
  const points = marks.flatMap(strokesOf).flat();
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  const [low, high] = [Math.min, Math.max].map((most) => [most(...xs), most(...ys)]);
  return { centre: times(plus(low, high), 0.5), top: high[1] };
}

/** By the even-odd rule, so that holes are outside. */
function isInside([x, y], mark) {
  let inside = false;
  for (const ring of mark.areas.flat()) {
    for (let i = 1; i < ring.length; i++) {
      const [[ax, ay], [bx, by]] = [ring[i - 1], ring[i]];
      if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
    }
  }
  return inside;
}

function distanceTo(point, mark) {
  if (isInside(point, mark)) return 0;
  let least = Infinity;
  for (const stroke of strokesOf(mark)) {
    for (let i = 1; i < stroke.length; i++) {
      const [leg, reach] = [minus(stroke[i], stroke[i - 1]), minus(point, stroke[i - 1])];
      const share = clamp((leg[0] * reach[0] + leg[1] * reach[1]) / (leg[0] ** 2 + leg[1] ** 2 || 1), 0, 1);
      least = Math.min(least, apart(reach, times(leg, share)));
    }
  }
  return least;
}

/** The mark that a pointer means: on the highest layer with any within `slack`, a line, or else the nearest and last. */
function markAt(point, layers, slack) {
  for (const layer of [...layers].reverse()) {
    let best = null;
    for (const mark of layer.filter((each) => each.key || each.tip)) {
      const distance = distanceTo(point, mark);
      const rank = mark.areas.length ? distance : distance - slack;
      if (distance <= slack && (!best || rank <= best.rank)) best = { mark, rank };
    }
    if (best) return best.mark;
  }
  return null;
}
