// A button that downloads bytes from Python, or uploads a file to it, in JupyterLab and Voila alike.

export default {
  render({ model, el }) {
    const button = Object.assign(document.createElement("button"), { className: "jupyter-button widget-button" });
    const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
    const view = Math.random().toString(36); // every view hears the answer, and only this one should act
    const label = () => (button.textContent = model.get("label"));
    const receive = (message, buffers) => message.view === view && download(message.name, buffers);
    button.onclick = () => {
      input.accept = model.get("accept");
      if (input.accept) input.click();
      else model.send({ type: "download", view });
    };
    input.onchange = () => upload(model, input.files[0]).finally(() => (input.value = ""));
    model.on("change:label", label);
    model.on("msg:custom", receive);
    label();
    el.classList.add("zz-file");
    el.append(button, input);
    return () => [model.off("change:label", label), model.off("msg:custom", receive)];
  },
};
