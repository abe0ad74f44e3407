// Moving a file's bytes: out of the page as a download, or from the page to Python.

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
