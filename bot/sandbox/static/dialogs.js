// What opens over a pane: the app's modal, and a button's confirm dialog.

import { drawBlocks } from "./blocks.js";
import { appAvatar, button, el, icon, redraw } from "./dom.js";
import { showError } from "./fields.js";

export class Modal {
  #act;
  #desk;
  #viewId;
  #entriesOfView = {};
  node = el("div.overlay");

  constructor(act, desk) {
    this.#act = act;
    this.#desk = desk;
  }

  show(view) {
    const isAnother = view?.id !== this.#viewId;
    const { scrollTop = 0 } = isAnother ? {} : (this.node.querySelector(".blocks") ?? {});
    this.#viewId = view?.id;
    if (!redraw(this.node, view, () => view && this.#draw(view)) || !view) return;
    this.node.querySelector(".blocks").scrollTop = scrollTop;
    if (isAnother) this.node.querySelector("form").focus();
  }

  #draw(view) {
    const { id, title, submit, close, is_pushed } = view;
    const dismiss = () => this.#act({ action: "close", source: id });
    const dismissAll = () => this.#act({ action: "close", source: id, all: true });
    const attributes = { role: "dialog", "aria-label": title, tabindex: -1, novalidate: true };
    const corner = is_pushed ? button("icon", { "aria-label": "Back", onclick: dismiss }, icon("back")) : appAvatar();
    const cross = button("icon", { "aria-label": "Close dialog", onclick: dismissAll }, icon("close"));
    return el(
      "form.dialog",
      { ...attributes, onsubmit: (event) => this.#submit(event, id), onkeydown: onEscape(dismissAll) },
      el("div.dialog-head", {}, corner, el("h2", {}, title), cross),
      drawBlocks(view, this.#desk, this.#entriesFor(view)),
      el(
        "div.dialog-foot",
        {},
        button("button", { onclick: dismiss }, close ?? (submit ? "Cancel" : "Close")),
        submit && button("button.primary", { type: "submit" }, submit),
      ),
    );
  }

  // What was entered stays through an update, in the fields that keep their ids.
  #entriesFor({ id, blocks }) {
    const inputs = blocks.map((block) => block.input).filter(Boolean);
    const kinds = new Map(inputs.map(({ block_id, element }) => [block_id, `${element.type} ${element.action_id}`]));
    const before = this.#entriesOfView[id] ?? { entries: {} };
    const kept = Object.entries(before.entries).filter(([block]) => before.kinds.get(block) === kinds.get(block));
    this.#entriesOfView[id] = { kinds, entries: Object.fromEntries(kept) };
    return this.#entriesOfView[id].entries;
  }

  async #submit(event, source) {
    event.preventDefault();
    const submitButton = event.target.querySelector("[type=submit]");
    if (!submitButton) return;
    submitButton.disabled = true;
    const { errors = {} } = await this.#act({ action: "submit", source, entries: this.#entriesOfView[source].entries });
    submitButton.disabled = false;
    for (const field of this.node.querySelectorAll("div.field")) showError(field, errors[field.dataset.block]);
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
