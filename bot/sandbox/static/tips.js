// Things to try, one at a time. Choosing one seats the people that it needs.

import { button, el, icon, redraw } from "./dom.js";

export class Tips {
  #seat;
  #tips = [];
  #list = el("select", { "aria-label": "Things to try", onchange: () => this.#choose(this.#list.selectedIndex) });
  #text = el("p");
  #next = button("control", { onclick: () => this.#choose(this.#list.selectedIndex + 1) }, "Next", icon("forward"));
  node = el("aside.tips", { hidden: true }, this.#list, this.#text, this.#next);

  constructor(seat) {
    this.#seat = seat;
  }

  show(tips) {
    this.#tips = tips;
    this.node.hidden = tips.length === 0;
    const titles = tips.map((tip, index) => `${index + 1}. ${tip.title}`);
    redraw(this.#list, titles, () => titles.map((title) => el("option", {}, title)));
    const text = tips[this.#list.selectedIndex]?.text;
    redraw(this.#text, [text], () => text);
  }

  #choose(index) {
    this.#list.selectedIndex = index % this.#tips.length;
    this.show(this.#tips);
    this.#seat(this.#tips[this.#list.selectedIndex].seats);
  }
}
