// What opens over a pane: the app's modal, and a button's confirm dialog.

import { drawBlocks } from "./blocks.js";
import { appAvatar, button, el, icon, redraw } from "./dom.js";
import { drawField, showError } from "./fields.js";

export class Modal {
  #act;
  #press;
  #viewId;
  #entries = {};
  node = el("div.overlay");

  constructor(act, press) {
    this.#act = act;
    this.#press = press;
  }

  show(view) {
    const isAnother = view?.id !== this.#viewId;
    this.#viewId = view?.id;
    if (isAnother) this.#entries = {};
    redraw(this.node, view, () => view && this.#draw(view));
    if (isAnother) this.node.querySelector("form")?.focus();
  }

  #draw({ id, title, blocks, submit, close }) {
    const dismiss = () => this.#act({ action: "close", source: id });
    const body = drawBlocks(blocks, (pressed) => this.#press(id, pressed), (input) => drawField(input, this.#entries));
    const attributes = { role: "dialog", "aria-label": title, tabindex: -1, novalidate: true };
    const cross = button("icon", { "aria-label": "Close dialog", onclick: dismiss }, icon("close"));
    return el(
      "form.dialog",
      { ...attributes, onsubmit: (event) => this.#submit(event, id), onkeydown: onEscape(dismiss) },
      el("div.dialog-head", {}, appAvatar(), el("h2", {}, title), cross),
      body,
      el(
        "div.dialog-foot",
        {},
        button("button", { onclick: dismiss }, close ?? "Cancel"),
        submit && button("button.primary", { type: "submit" }, submit),
      ),
    );
  }

  async #submit(event, source) {
    event.preventDefault();
    const submitButton = event.target.querySelector("[type=submit]");
    submitButton.disabled = true;
    const { errors = {} } = await this.#act({ action: "submit", source, entries: this.#entries });
    submitButton.disabled = false;
    for (const field of this.node.querySelectorAll(".field")) showError(field, errors[field.dataset.block]);
    this.node.querySelector("[aria-invalid=true]")?.parentNode.scrollIntoView({ block: "nearest" });
  }
}

export function confirmDialog(overlay, { title, text, confirm, deny, style }) {
  return new Promise((resolve) => {
    const answer = (isYes) => () => {
      overlay.replaceChildren();
      resolve(isYes);
    };
    const no = button("button", { onclick: answer(false) }, deny.text);
    const yes = button(`button.${style ?? "primary"}.solid`, { onclick: answer(true) }, confirm.text);
    overlay.replaceChildren(
      el(
        "div.dialog",
        { role: "alertdialog", "aria-label": title.text, onkeydown: onEscape(answer(false)) },
        el("div.dialog-head", {}, el("h2", {}, title.text)),
        el("div.blocks", {}, el("p", {}, text.text)),
        el("div.dialog-foot", {}, no, yes),
      ),
    );
    no.focus();
  });
}

function onEscape(action) {
  return (event) => event.key === "Escape" && action();
}
