// The call list and the chat, and how they and the card keep in step.

import { cardParts } from "./card.js";
import { $, api, h, handler, latest, level, notify, percent } from "./shared.js";

const conversation = String(Math.random());
const fetchCard = latest((id) => api(`customers/${address(id)}`));
const fetchCalls = latest(() => api(`customers?${new URLSearchParams({ search: $("search").value, order: $("order").value })}`));
let desk;
let current = null;
let chat = null; // The last answer in the chat.
let chatIsAbout = null;

/** Name a customer in a URL, with what they have turned down in the chat. */
function address(id) {
  const declined = id === chat?.customer_id ? chat.declined : [];
  return `${encodeURIComponent(id)}?${new URLSearchParams(declined.map((action) => ["declined", action]))}`;
}

async function showCalls() {
  const list = await fetchCalls();
  if (!list) return;
  $("matching").textContent = `${list.matching.toLocaleString()} to call`;
  $("calls").replaceChildren(...list.customers.map((row) =>
    h("li", {}, h("button", { value: row.customer_id, onclick: handler(() => showCard(row.customer_id)) },
      h("b", {}, row.customer_id),
      h("b", { className: level(row.risk) }, percent(row.risk)),
      h("span", { className: "soft" }, desk.actions[row.action]?.label ?? "no offer")))));
  markCurrent();
}

function markCurrent() {
  for (const button of $("calls").querySelectorAll("button")) {
    button.ariaCurrent = String(button.value === current?.customer_id);
  }
}

async function showCard(id) {
  const card = await fetchCard(id);
  if (!card) return;
  const hadFocus = $("card").contains(document.activeElement);
  const act = {
    record: (action, outcome, whole_family) => change("outcomes", { customer_id: card.customer_id, action, outcome, whole_family }),
    undo: (entry) => change(`outcomes/${entry.id}/undo`, {}),
    bar: async (listed) => {
      await api("do-not-contact", { customer_id: card.customer_id, listed });
      notify(listed ? "On the do-not-contact list." : "Off the do-not-contact list.");
      await Promise.all([showCard(card.customer_id), showCalls()]);
    },
  };
  current = card;
  $("card").replaceChildren(...cardParts(card, desk, act, card.customer_id === chat?.customer_id && chat.offer));
  if (hadFocus) $("card").focus();
  markCurrent();
  if (desk.has_model && card.action !== "NONE") handler(() => reword(card))();
}

async function reword(card) {
  const worded = await api(`wording/${address(card.customer_id)}`);
  if (card !== current || worded.action !== card.action) return;
  $("explanation").textContent = worded.explanation;
  $("wording").textContent = worded.wording === "replaced" ? worded.wording_note : "Worded by the model, and checked.";
}

async function change(path, body) {
  const entry = await api(path, body);
  if (entry.outcome === "undone" && chat) chat.declined = chat.declined.filter((action) => action !== entry.action);
  notify(entry.outcome === "undone" ? "Undone." : `Recorded as ${entry.outcome}.`);
  await Promise.all([showCard(entry.customer_id), showCalls()]);
}

function log(lines, className) {
  $("log").append(h("div", { className }, lines.map((line) => h("p", { className: line.kind ?? "" }, line.text))));
  $("log").scrollTop = $("log").scrollHeight;
}

async function send() {
  const message = $("message").value;
  const opened = current && current.customer_id !== chatIsAbout ? current.customer_id : null;
  $("message").value = "";
  log([{ text: message }], "mine");
  const answer = await api("chat", { message, conversation, customer_id: opened });
  log(answer.lines, "theirs");
  chat = answer;
  chatIsAbout = answer.customer_id ?? current?.customer_id;
  if (answer.customer_id) await showCard(answer.customer_id);
  if (answer.tools.includes("record_outcome")) await showCalls();
}

function onKey(event) {
  const target = event.altKey && { KeyS: "search", KeyC: "message" }[event.code];
  const step = event.target.closest("#calls, #search") && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!target && !step) return;
  event.preventDefault();
  const stops = [$("search"), ...$("calls").querySelectorAll("button")];
  const next = target ? $(target) : stops[stops.indexOf(event.target) + step];
  next?.focus();
  if (target) next.select();
}

$("search").oninput = $("order").onchange = handler(showCalls);
$("find").onsubmit = handler(() => showCard($("search").value));
$("ask").onsubmit = handler(send);
document.onkeydown = onKey;

handler(async () => {
  desk = await api("desk");
  $("desk").hidden = false;
  $("staff").textContent = desk.staff;
  $("synthetic").hidden = !desk.synthetic;
  log([{ text: `Give me the ${desk.noun}'s id and what they said, such as “… wants to leave”.` }], "theirs");
  $("message").focus();
  await showCalls();
})();
