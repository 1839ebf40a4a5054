// Everything that the page sends to the sandbox.

const NO_ANSWER = { warning: "The sandbox did not answer. Is it still running?" };
const MOST_FILE_BYTES = 100 * 2 ** 20;

async function post(path, body, type, signal) {
  const response = await fetch(`page/${path}`, { method: "POST", headers: { "Content-Type": type }, body, signal });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

export function stateAfter(version, people, signal) {
  return post("state", JSON.stringify({ people, version }), "application/json", signal);
}

export function act(request) {
  return post("act", JSON.stringify(request), "application/json").catch(() => NO_ANSWER);
}

export async function upload(user, file) {
  if (file.size > MOST_FILE_BYTES) return { warning: `${file.name} is larger than 100 MB.` };
  const path = `files?${new URLSearchParams({ user, name: file.name })}`;
  return post(path, file, "application/octet-stream").catch(() => NO_ANSWER);
}
