// A bokeh chart in the colours of the page's theme. A new figure takes the old one's place.

function inTheme(figure, palette) {
  const inks = Object.values(palette);
  return isDark() ? figure.replace(/#[0-9a-f]{6}/g, (ink) => inks.find(([light]) => light === ink)?.[1] ?? ink) : figure;
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    let shown = new AbortController();
    const draw = () => {
      shown.abort();
      shown = new AbortController();
      el.replaceChildren();
      const frame = make("div", "", el);
      frame.style.height = `${model.get("height")}px`; // not on `el`, whose style belongs to its layout widget
      if (model.get("figure")) embed(model, inTheme(model.get("figure"), model.get("palette")), frame, shown.signal);
    };
    listen(model, "change:figure", draw, life.signal);
    onThemeChange(draw, life.signal);
    draw();
    return () => [life.abort(), shown.abort()];
  },
};
