// The sandbox's time, and the buttons that move it forward.

import { button, el, icon, redraw } from "./dom.js";
import { act } from "./server.js";

const DAY_AND_TIME = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

export function spoken(seconds, { timezone }, parts) {
  return new Date(seconds * 1000).toLocaleString([], { timeZone: timezone ?? undefined, ...parts });
}

export class Clock {
  #moved;
  #time = el("time");
  #skips = el("fieldset", { "aria-label": "Move the clock forward" });
  node = el("div.clock", {}, icon("clock"), this.#time, this.#skips);

  constructor(moved) {
    this.#moved = moved;
  }

  show(clock) {
    const city = clock.timezone?.split("/").at(-1).replaceAll("_", " ");
    this.node.hidden = clock.skips.length === 0;
    this.#time.textContent = spoken(clock.now, clock, DAY_AND_TIME) + (city ? ` in ${city}` : "");
    redraw(this.#skips, clock.skips, () =>
      clock.skips.map((label) => button("control", { onclick: () => this.#skip(label) }, label)),
    );
  }

  async #skip(label) {
    this.#skips.disabled = true;
    await act({ action: "skip", label });
    this.#skips.disabled = false;
    this.#moved();
  }
}
