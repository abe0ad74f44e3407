// Steps through a battle report. Python has drawn everything; this only chooses which elements show.

const PACE = 900; // milliseconds a step, when playing

const part = (id) => document.getElementById(id);
const [slider, log, play] = ["slider", "log", "play"].map(part);
const [first, last] = [Number(slider.min), Number(slider.max)];
const lines = [...log.querySelectorAll("[data-step]")];
const stepOf = (line) => Number(line.dataset.step);

/** A function that shows a step in one part of the page, as `reels.py` wrote it. */
function projector(screen) {
  const elements = [...screen.children, ...screen.nextElementSibling.children];
  const frames = [[...Array(screen.children.length).keys()]];
  for (const splices of JSON.parse(screen.dataset.splices)) {
    const frame = [...frames.at(-1)];
    for (const splice of splices) frame.splice(...splice);
    frames.push(frame);
  }
  return (step) => screen.replaceChildren(...frames[last - step].map((number) => elements[number]));
}

const projectors = [...document.querySelectorAll("[data-splices]")].map(projector);
let now = last;
let timer = null;

function show(step) {
  now = slider.value = Math.min(Math.max(step, first), last);
  for (const project of projectors) project(now);
  part("count").textContent = `Step ${now} of ${last}`;
  part("first").disabled = part("back").disabled = now === first;
  part("last").disabled = part("on").disabled = now === last;
  follow();
}

/** Mark the lines of this step and the last one so far, and bring that into view without moving the page. */
function follow() {
  const latest = lines.findLast((line) => stepOf(line) <= now);
  for (const line of log.querySelectorAll(".now, .latest")) line.className = "";
  for (const line of lines) if (stepOf(line) === now) line.className = "now";
  latest.classList.add("latest");
  const top = latest.offsetTop - log.scrollTop;
  if (top < 0 || top + latest.offsetHeight > log.clientHeight) log.scrollTop = latest.offsetTop - log.clientHeight / 3;
}

function go(step) {
  pause();
  show(step);
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

play.onclick = () => {
  if (timer) return pause();
  show(now === last ? first : now + 1);
  play.textContent = "Pause";
  timer = setInterval(() => (now < last ? show(now + 1) : pause()), PACE);
};

const moves = { first: () => go(first), back: () => go(now - 1), on: () => go(now + 1), last: () => go(last) };
const keys = { Home: moves.first, ArrowLeft: moves.back, ArrowRight: moves.on, End: moves.last };
for (const [id, move] of Object.entries(moves)) part(id).onclick = move;
slider.oninput = () => go(Number(slider.value));
log.onclick = (event) => {
  const line = event.target.closest("[data-step]");
  if (line) go(stepOf(line));
};
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

part("controls").hidden = first === last;
show(last);
