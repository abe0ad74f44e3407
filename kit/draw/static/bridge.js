// Shows a bokeh figure that Python serialised. BokehJS comes from the kernel, so no internet is needed.

/** Resolves once the page has BokehJS. Each view asks for itself: a shared promise would hang if its kernel died. */
function bokehFrom(model, signal) {
  if (window.Bokeh?.embed) return Promise.resolve();
  return new Promise((resolve) => {
    const receive = (message, buffers) => {
      if (message.type !== "bokeh") return;
      if (!window.Bokeh?.embed) new Function(new TextDecoder().decode(buffers[0])).call(window);
      window.Bokeh.set_log_level("warn");
      resolve();
    };
    listen(model, "msg:custom", receive, signal);
    model.send({ type: "bokeh" });
  });
}

/** Resolves once an element has a place on the page. JupyterLab builds the outputs of far-off cells detached. */
function laidOut(element, signal) {
  return new Promise((resolve) => {
    if (signal.aborted) return;
    const observer = new ResizeObserver(() => element.clientWidth && resolve(observer.disconnect()));
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  });
}

/** Draws a figure in an element and gives its document, which is disposed of when the signal aborts. */
async function embed(model, figure, element, signal) {
  await Promise.all([bokehFrom(model, signal), laidOut(element, signal)]);
  // Not `embed_item`, which throws if the element is taken off the page while it works.
  const { Document, documents } = window.Bokeh.require("document");
  const doc = Document.from_json(JSON.parse(figure).doc);
  await window.Bokeh.require("embed/standalone").add_document_standalone(doc, element);
  const dispose = () => {
    doc.clear();
    documents.splice(documents.indexOf(doc), 1);
  };
  if (signal.aborted) dispose();
  else signal.addEventListener("abort", dispose);
  return doc;
}

function listen(model, event, handler, signal) {
  model.on(event, handler);
  signal.addEventListener("abort", () => model.off(event, handler));
}

const isDark = () => document.body.dataset.jpThemeLight === "false";

function onThemeChange(handler, signal) {
  const observer = new MutationObserver(handler);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Makes an element. Its words are only ever set as text. */
function make(tag, className, parent, text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  parent.append(element);
  return element;
}
