// A click belongs to the control that the player saw, and not to one that has just taken its place under the pointer.

const STILL = 10; // pixels within which the pointer has not moved on
const GLANCE = 400; // milliseconds that it takes to see that a form has changed

function guardClicks(desk, signal) {
  let last = null; // the latest click that counted, until the pointer moves on
  let changed = -Infinity;
  const changes = new MutationObserver(() => (changed = performance.now()));
  for (const form of desk.querySelectorAll(".zz-side, .zz-history")) changes.observe(form, { childList: true, subtree: true });
  signal.addEventListener("abort", () => changes.disconnect());

  const follow = (event) => {
    if (last && Math.hypot(last.x - event.clientX, last.y - event.clientY) > STILL) last = null;
  };
  const judge = (event) => {
    if (!event.detail) return; // made by a key or a script
    const control = event.target.closest("button, .jupyter-widgets");
    if (last && control !== last.control && (event.detail > 1 || event.timeStamp < changed + GLANCE)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") last = { control, x: event.clientX, y: event.clientY };
  };
  const handlers = { pointerdown: follow, mousedown: judge, click: judge };
  for (const [name, handler] of Object.entries(handlers)) desk.addEventListener(name, handler, { capture: true, signal });
  document.addEventListener("pointermove", follow, { signal });
}

export default {
  render({ el }) {
    const life = new AbortController();
    el.classList.add("zz-guard");
    laidOut(el, life.signal).then(() => guardClicks(el.closest(".zz-desk"), life.signal));
    return () => life.abort();
  },
};
