// Keeps one long poll open, and hands each new state to the panes and to what stands above them.

import { Clock } from "./clock.js";
import { Members } from "./members.js";
import { Pane } from "./pane.js";
import { stateAfter } from "./server.js";
import { Tips } from "./tips.js";

const RECONNECT_MILLISECONDS = 1500;

const connection = document.querySelector(".connection");
const clock = new Clock(() => panes.forEach((pane) => pane.reopen()));
const members = new Members();
const tips = new Tips((seats) => seats.forEach((seat, index) => panes[index].seat(seat)));
const panes = [];
let shown = [];
let version = null;
let poll = new AbortController();

connection.after(clock.node, members.node);
document.querySelector("main").before(tips.node);

function addPane(index) {
  const pane = new Pane((personId) => {
    shown[index] = personId;
    poll.abort();
  });
  document.querySelector("main").append(pane.node);
  return pane;
}

function show(state) {
  ({ shown, version } = state);
  document.title = document.querySelector("h1").textContent = `${state.app.name} sandbox`;
  clock.show(state.clock);
  members.show(state.people, state.invitee);
  tips.show(state.tips);
  shown.forEach((personId, index) => (panes[index] ??= addPane(index)).show(state, personId));
}

async function nextState() {
  poll = new AbortController();
  try {
    return await stateAfter(version, shown, poll.signal);
  } catch {
    version = null;
    if (poll.signal.aborted) return null;
    connection.textContent = "Stopped. Trying again…";
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLISECONDS));
    return null;
  }
}

for (;;) {
  const state = await nextState();
  if (state) {
    connection.textContent = "";
    show(state);
  }
}
