// The suggestions and the box to type in.

import { button, el, icon, redraw } from "./dom.js";

export class Composer {
  #send;
  #commands = [];
  #personId;
  #drafts = new Map();
  #chips = el("div.chips", { role: "group", "aria-label": "Suggestions" });
  #usage = el("div.usage");
  #hint = el("p.hint");
  #box = el("textarea", { rows: 1, oninput: () => this.#fit(), onkeydown: (event) => this.#key(event) });
  #button = button("send", { "aria-label": "Send", onclick: () => this.#sendDraft() }, icon("send"));
  node = el("div.composer", {}, this.#chips, el("div.box", {}, this.#usage, this.#box, this.#button), this.#hint);

  constructor(send) {
    this.#send = send;
  }

  show(app, person) {
    this.#commands = app.commands;
    this.#box.placeholder = this.#box.ariaLabel = `Message ${app.name}`;
    if (person.id !== this.#personId) this.#swapDraft(person.id);
    redraw(this.#chips, person.suggestions, () => person.suggestions.map((text) => this.#chip(text)));
    redraw(this.#hint, app.commands, () => [
      el("span", {}, app.commands.flatMap(({ command }) => [el("b", {}, command), " for commands "])),
      el("span", {}, el("b", {}, "Enter"), " to send, ", el("b", {}, "Shift + Enter"), " for a new line"),
    ]);
  }

  #chip(text) {
    return button(text.startsWith("/") ? "chip.command" : "chip", { onclick: () => this.#send(text) }, text);
  }

  #swapDraft(personId) {
    this.#drafts.set(this.#personId, this.#box.value);
    this.#personId = personId;
    this.#setDraft(this.#drafts.get(personId) ?? "");
  }

  #setDraft(text) {
    this.#box.value = text;
    this.#fit();
  }

  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    this.#sendDraft();
  }

  #sendDraft() {
    const text = this.#box.value.trim();
    if (!text) return;
    this.#setDraft("");
    this.#box.focus();
    this.#send(text);
  }

  #fit() {
    const draft = this.#box.value;
    this.#button.disabled = !draft.trim();
    this.#box.style.height = "auto";
    if (draft) this.#box.style.height = `${this.#box.scrollHeight}px`;
    const typed = draft.split(" ")[0];
    const matching = this.#commands.filter(({ command }) => typed && command.startsWith(typed));
    redraw(this.#usage, matching, () => matching.map(usage));
  }
}

function usage({ command, usage_hint, description }) {
  return el("p", {}, el("strong", {}, command), ` ${usage_hint ?? ""}`, el("small", {}, description));
}
