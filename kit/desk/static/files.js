// A button that downloads bytes from Python, or uploads a file to it, in JupyterLab and Voila alike.

export default () => {
  // Every page hears Python's answer, and only the one that asked should act. A view may be gone by then.
  const page = Math.random().toString(36);
  return {
    initialize({ model }) {
      model.on("msg:custom", (message, buffers) => message.view === page && download(message.name, buffers));
    },
    render({ model, el }) {
      const button = Object.assign(document.createElement("button"), { className: "jupyter-button widget-button" });
      const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
      const label = () => (button.textContent = model.get("label"));
      button.onclick = () => {
        input.accept = model.get("accept");
        if (input.accept) input.click();
        else model.send({ type: "download", view: page });
      };
      input.onchange = () => upload(model, input.files[0]).finally(() => (input.value = ""));
      model.on("change:label", label);
      label();
      el.classList.add("zz-file");
      el.append(button, input);
      return () => model.off("change:label", label);
    },
  };
};
