// Keeps the latest save in the browser, offers it to a desk that lacks it, and says when Python has stopped.

const STOPPED = ["dead", "terminating", "restarting", "autorestarting"];
const WINDOW_FILES = "zerzura autosaves"; // in sessionStorage, which is one window's own and outlives a reload

const windowFiles = () => JSON.parse(sessionStorage.getItem(WINDOW_FILES) ?? "{}");
const dated = (copy) => new Date(1000 * copy.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

class SafetyCopy {
  views = new Set();
  work = Promise.resolve();
  // `latest` is Python's last save; `kept` is what the store has of it; `offer` is a game from an earlier visit.
  latest = null;
  kept = null;
  offer = null;

  /** Starts at the first view, so that a page which never shows this desk keeps nothing of it. */
  start(model, signal) {
    this.model = model;
    const on = (event, handler) => listen(model, event, handler, signal);
    on("msg:custom", (message, buffers) => this.inTurn(() => this[message.type](message, buffers)));
    on("change:file", () => this.inTurn(() => this.noteFile()));
    on("change:trusted", () => this.inTurn(() => model.get("trusted") || (this.latest = null)));
    for (const name of ["trouble", "asks_password"]) on(`change:${name}`, () => this.draw());
    this.watchKernel(model.widget_manager.kernel, signal);
    this.inTurn(() => model.send({ type: "hello", files: windowFiles() }));
  }

  watchKernel(kernel, signal) {
    const check = (_, news) => {
      this.stopped ||= kernel.isDisposed || STOPPED.includes(kernel.status) || news?.header?.msg_type === "shutdown_reply";
      const gone = this.stopped || kernel.connectionStatus !== "connected"; // a connection may come back
      if (gone === Boolean(this.gone)) return;
      this.gone = gone;
      this.draw();
    };
    if (!kernel) return; // a host other than JupyterLab and Voila
    for (const news of [kernel.statusChanged, kernel.connectionStatusChanged, kernel.iopubMessage, kernel.disposed]) {
      news.connect(check);
      signal.addEventListener("abort", () => news.disconnect(check));
    }
  }

  /** Does one thing after all that was asked before, so that an older save never lands on a newer. */
  inTurn(task) {
    const failed = (error) => (this.fault = `This browser can't keep a copy of the game (${error?.name}).`);
    this.work = this.work.then(task).catch(failed).then(() => this.draw());
  }

  // Python's messages.

  async welcome({ key, newest }) {
    Object.assign(this, { key, offerKey: `${key} offer` });
    this.noteFile();
    this.kept = await stored("get", key);
    // An offer has a place of its own, so that playing on without answering it doesn't lose it.
    if (this.kept?.time > newest) await stored("put", this.kept, this.offerKey);
    this.offer = await stored("get", this.offerKey);
  }

  copy({ time }, [content]) {
    this.latest = { time, content: new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice() };
    return this.store();
  }

  async taken() {
    if (this.offer && this.kept?.time === this.offer.time) this.kept = await stored("delete", this.key);
    this.offer = await stored("delete", this.offerKey);
  }

  noteFile() {
    const file = this.model.get("file");
    if (this.key && file) sessionStorage.setItem(WINDOW_FILES, JSON.stringify({ ...windowFiles(), [this.key]: file }));
  }

  async store() {
    const copy = this.latest && (this.model.get("secret") ? await this.lock?.(this.latest) : this.latest);
    if (!copy) return;
    await stored("put", (this.kept = copy), this.key);
    this.fault = "";
  }

  // What the player sees.

  draw() {
    const { model, gone, offer, fault } = this;
    const asking = model.get("secret") && model.get("asks_password") && isSecureContext; // a guest's page can't lock
    const copy = gone && ((model.get("trusted") && this.latest) || this.kept);
    const showing = JSON.stringify([gone, copy?.time, offer?.time, fault, asking, !this.lock, model.get("trouble")]);
    for (const el of this.views) {
      if (el.showing === showing) continue; // a password may be half typed
      el.showing = showing;
      el.replaceChildren();
      el.classList.toggle("zz-gone", Boolean(gone));
      if (gone) this.drawGone(el, copy);
      else {
        for (const words of [model.get("trouble"), fault].filter(Boolean)) make("p", "zz-alarm", el, words);
        if (offer) this.drawOffer(el, offer);
        else if (asking) this.drawLock(el);
      }
    }
  }

  drawGone(el, copy) {
    make("p", "zz-alarm", el, "Python has stopped, or can't be reached.");
    make("p", "", el, this.model.get("advice"));
    if (copy) {
      make("p", "", el, `This browser has your game as it was on ${dated(copy)}.`);
      this.drawButtons(el, copy, { "Download the game": (content) => download("My game.json", [content]) });
    } else if (this.model.get("secret")) make("p", "", el, "With no umpire's password, this browser has kept no copy.");
  }

  drawOffer(el, offer) {
    make("p", "zz-strong", el, `This browser kept a game from ${dated(offer)}.`);
    const row = this.drawButtons(el, offer, {
      "Carry on with it": async (content, password) => {
        if (password) this.lock = await lockWith(password);
        await upload(this.model, new File([content], "the browser's copy"));
      },
      "Download it": (content) => download("My game.json", [content]),
    });
    button(row, "Forget it", () => this.inTurn(() => this.taken()));
  }

  drawLock(el) {
    if (this.lock) return make("p", "zz-faint", el, "This browser keeps a copy, locked with your password.");
    make("p", "zz-faint", el, "Choose a password, and this browser will keep a locked copy.");
    const row = make("div", "zz-row", el);
    const box = passwordBox(row);
    const lock = async () => {
      this.lock = await lockWith(box.value);
      await this.store();
    };
    button(row, "Lock", () => box.reportValidity() && this.inTurn(lock));
  }

  /** Buttons that each use a copy's bytes, under a box for its password if it has one. */
  drawButtons(el, copy, uses) {
    const box = copy.salt && passwordBox(el);
    const refusal = make("p", "zz-alarm", el);
    const row = make("div", "zz-row", el);
    for (const [label, use] of Object.entries(uses)) {
      button(row, label, async () => {
        const password = box?.value;
        const content = await unlocked(copy, password).catch(() => null);
        refusal.textContent = content ? "" : "That is not the password that it was locked with.";
        if (box) box.value = "";
        if (content) await use(content, password);
      });
    }
    return row;
  }
}

function button(parent, label, onclick) {
  make("button", "jupyter-button", parent, label).onclick = onclick;
}

function passwordBox(parent) {
  const label = "Umpire's password";
  const facts = { type: "password", required: true, autocomplete: "new-password", placeholder: label, ariaLabel: label };
  const box = Object.assign(make("input", "", parent), facts);
  box.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the keys
  return box;
}

export default () => {
  const copy = new SafetyCopy();
  const life = new AbortController();
  let start;
  return {
    initialize({ model }) {
      start = () => copy.start(model, life.signal);
      return () => life.abort();
    },
    render({ el }) {
      if (!copy.model) start();
      el.classList.add("zz-safety");
      copy.views.add(el);
      copy.draw();
      return () => copy.views.delete(el);
    },
  };
};
