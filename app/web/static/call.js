// The call on screen, and everything that changes it. The server holds the call; this is a view of it.

import { api, notify } from "./shared.js";

export const state = { desk: null, conversation: "main", view: null, isSaving: false };
export const changes = new EventTarget();

// Every action takes a number. An answer is shown only if no later action has begun.
let latest = 0;
let underWay = 0;

export const shownId = () => state.view?.call.customer_id ?? null;
const onScreen = () => ({ conversation: state.conversation, customer_id: shownId(), seen: state.view?.call.seen });

function show(view) {
  const isNew = view.call.customer_id !== shownId() || !state.view;
  if (JSON.stringify(view) === JSON.stringify(state.view)) return;
  state.view = view;
  changes.dispatchEvent(new CustomEvent("view", { detail: { isNew } }));
}

/** Run an action. `work` gives a view, which is shown unless it has been overtaken. */
async function act(work) {
  const mine = ++latest;
  underWay += 1;
  try {
    const view = await work(() => mine === latest);
    if (view && mine === latest) show(view);
    return view;
  } finally {
    underWay -= 1;
    changes.dispatchEvent(new Event("acted"));
  }
}

const fetchView = (id) =>
  api(`call?${new URLSearchParams({ conversation: state.conversation, ...(id && { customer_id: id }) })}`);

/** Look for colleagues' work. It never changes who is on screen. */
export async function refresh() {
  const mine = latest;
  if (underWay || !state.view) return;
  const view = await fetchView(shownId());
  const isSame = view.call.customer_id === shownId();
  if (mine === latest) show(isSame ? view : { ...state.view, pending: view.pending });
}

export const restore = () => act(() => fetchView(null));

export const open = (id) =>
  act(async () => {
    try {
      return await api("call", { conversation: state.conversation, customer_id: id, leaving: shownId() });
    } catch (error) {
      // While the ledger is busy a card can still be read.
      if (error.status === 503 && id) return fetchView(id);
      throw error;
    }
  });

export async function next(order) {
  const view = await act(() => api("call/next", { conversation: state.conversation, order, leaving: shownId() }));
  if (!view.card) notify("Nobody is left in the queue.");
}

export const set = (said) => act(() => api("call", { ...onScreen(), ...said }));

/** Write to the ledger, one thing at a time, and say plainly whether it was saved. */
async function save(path, body, done) {
  if (state.isSaving) return;
  const who = shownId();
  setSaving(true);
  try {
    await act(() => api(path, { ...onScreen(), ...body }));
    notify(done);
  } catch (error) {
    if (error.status === 409) await refresh();
    const isUnknown = error.status === undefined;
    error.message = `${who ?? ""} ${isUnknown ? "Not saved, as far as is known" : "Not saved"}: ${error.message}`;
    throw error;
  } finally {
    setSaving(false);
  }
}

function setSaving(isSaving) {
  state.isSaving = isSaving;
  changes.dispatchEvent(new Event("saving"));
}

const waiting = () => state.view.pending.map((each) => each.proposal);

export const record = (outcome, action = null, whole_family = false) =>
  save("call/outcomes", { outcome, action, whole_family }, `Recorded for ${shownId()}.`);
export const undo = (entry) => save("call/undo", { entry_id: entry.id }, "Undone.");
export const confirm = () => waiting().length && save("call/confirm", { proposals: waiting() }, "Recorded.");
export const discard = (proposals = waiting()) => proposals.length && save("call/discard", { proposals }, "Dropped.");

/** Send a message, and give the answer. The card follows it, unless staff have moved on meanwhile. */
export async function say(message) {
  let answer;
  notify("");
  await act(async (isLatest) => {
    answer = await api("chat", { ...onScreen(), message });
    return isLatest() && fetchView(null).catch(() => null);
  });
  return answer;
}
