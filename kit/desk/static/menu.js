// The first screen: lists of desks, and a bar that leads back to them from the one that is chosen.

const remembered = (model) => `zerzura desk: ${model.get("sections").map(([title]) => title)}`; // outlives a reload

function choose(model, name) {
  sessionStorage.setItem(remembered(model), name);
  model.set("chosen", name);
  model.save_changes();
}

function drawLists(model, el) {
  for (const [title, entries] of model.get("sections")) {
    make("h2", "", el, title);
    const list = make("div", "zz-entries", el);
    for (const [name, about] of entries) {
      const entry = Object.assign(make("button", "", list), { ariaLabel: name, onclick: () => choose(model, name) });
      make("b", "", entry, name);
      make("span", "", entry, about);
    }
  }
}

function drawBar(model, el) {
  const bar = make("nav", "", el);
  make("button", "", bar, "‹ Menu").onclick = () => choose(model, "");
  make("b", "", bar, model.get("chosen"));
  bar.scrollIntoView(); // so that the whole desk, with its tray, fits under it
}

export default {
  render({ model, el }) {
    const draw = () => {
      el.replaceChildren();
      (model.get("chosen") ? drawBar : drawLists)(model, el);
    };
    el.classList.add("zz-menu");
    model.on("change:chosen", draw);
    const earlier = sessionStorage.getItem(remembered(model));
    if (earlier) choose(model, earlier);
    draw();
    return () => model.off("change:chosen", draw);
  },
};
