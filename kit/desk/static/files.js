// A button that downloads bytes from Python, or uploads a file to it, in JupyterLab and Voila alike.

const SLICE = 2_000_000; // Jupyter drops a message of much over 10 MB without a word

function download(name, content) {
  const href = URL.createObjectURL(new Blob(content));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

async function upload(model, file) {
  const { name, size } = file;
  const wanted = size > model.get("limit") ? 0 : size;
  for (let start = 0; start < wanted; start += SLICE) {
    model.send({ type: "slice", start }, undefined, [await file.slice(start, start + SLICE).arrayBuffer()]);
  }
  model.send({ type: "file", name, size });
}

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
