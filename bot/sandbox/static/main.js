// Keeps one long poll open, and hands each new state to the panes.

import { Pane } from "./pane.js";

const RECONNECT_MILLISECONDS = 1500;

const connection = document.querySelector(".connection");
const panes = [];
let shown = [];
let version = null;
let poll = new AbortController();

async function post(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`page/${path}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

function act(request) {
  return post("act", request).catch(() => ({ warning: "The sandbox did not answer. Is it still running?" }));
}

function addPane(index) {
  const pane = new Pane(act, (personId) => {
    shown[index] = personId;
    poll.abort();
  });
  document.querySelector("main").append(pane.node);
  return pane;
}

function show(state) {
  ({ shown, version } = state);
  document.title = document.querySelector("h1").textContent = `${state.app.name} sandbox`;
  shown.forEach((personId, index) => (panes[index] ??= addPane(index)).show(state, personId));
}

function showConnection(isUp) {
  connection.textContent = isUp ? "Running" : "Stopped. Trying again…";
  connection.classList.toggle("down", !isUp);
}

async function nextState() {
  poll = new AbortController();
  try {
    return await post("state", { people: shown, version }, poll.signal);
  } catch {
    version = null;
    if (poll.signal.aborted) return null;
    showConnection(false);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLISECONDS));
    return null;
  }
}

for (;;) {
  const state = await nextState();
  if (state) {
    showConnection(true);
    show(state);
  }
}
