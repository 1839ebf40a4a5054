// The bar that stands for Slack's sidebar: the app's tabs, and then the person's channels.

import { appAvatar, button, el, icon, redraw } from "./dom.js";

export class Tabs {
  #open;
  #appName = el("div.app-name");
  #list = el("div.tabs", { role: "tablist" });
  node = el("div.app-bar", {}, this.#appName, this.#list);

  constructor(open) {
    this.#open = open;
  }

  show(app, { dm, channels }, current) {
    const tabs = [
      { id: "messages", name: "Messages", unread: dm.unread },
      ...(app.has_home ? [{ id: "home", name: "Home" }] : []),
      ...channels.map(({ id, name, kind, unread }) => ({ id, name, kind, unread })),
    ];
    redraw(this.#appName, app.name, () => [appAvatar(), el("strong", {}, app.name), el("span.badge", {}, "APP")]);
    redraw(this.#list, tabs.map(({ id, name }) => [id, name]), () => tabs.map((tab) => this.#tab(tab)));
    tabs.forEach(({ id, unread }, index) => {
      this.#list.children[index].setAttribute("aria-selected", String(id === current));
      this.#list.children[index].classList.toggle("has-news", id !== current && unread > 0);
    });
  }

  #tab({ id, name, kind }) {
    const sign = kind && icon(kind === "group" ? "lock" : "hash");
    return button(kind ? "tab.channel" : "tab", { role: "tab", onclick: () => this.#open(id) }, sign, name);
  }
}
