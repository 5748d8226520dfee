// Signing in, the pages and their addresses, and the keyboard.

import * as call from "./call.js";
import { copyNote, drawCard, markSaving } from "./card.js";
import { send, startChat } from "./chat.js";
import * as queue from "./queue.js";
import { showResults } from "./results.js";
import { $, api, fill, h, handler, notify, request } from "./shared.js";

const REFRESH_EVERY = 3000;
const CARD = "#/customers/";

const answerInHand = (outcome) => call.state.view.call.offer && call.record(outcome, call.state.view.call.offer);
const focus = (id) => ($(id).focus(), $(id).select?.());

/** Each key with what it does. A letter goes with Alt. */
const KEYS = {
  F2: ["Confirm what is waiting", call.confirm],
  X: ["Discard it", () => call.discard()],
  N: ["Next customer", () => call.next($("order").value)],
  S: ["Search", () => focus("search")],
  C: ["Chat", () => focus("message")],
  A: ["The offer in hand was accepted", () => answerInHand("accepted")],
  R: ["It was refused", () => answerInHand("declined")],
  O: ["No answer", () => call.shownId() && call.record("no_answer")],
  K: ["Go to the card", () => focus("card")],
  W: ["Copy the note", () => call.shownId() && copyNote()],
};

function onKey(event) {
  if ($("desk").hidden) return;
  const name = event.altKey && !event.ctrlKey ? event.code.replace("Key", "") : event.code === "F2" && "F2";
  const step = event.target.closest("#calls, #search") && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!KEYS[name] && !step) return;
  event.preventDefault();
  const stops = [$("search"), ...$("calls").querySelectorAll("button")];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (!event.repeat) handler(KEYS[name][1])();
}

function showPage(page) {
  for (const id of ["desk", "results", "sign-in"]) $(id).hidden = id !== page;
  for (const id of ["pages", "keys", "sign-out"]) $(id).hidden = page === "sign-in";
}

function askToSignIn(why) {
  sessionStorage.clear();
  Object.assign(call.state, { desk: null, view: null });
  $("staff").textContent = "";
  $("why-sign-in").textContent = why;
  showPage("sign-in");
  $("token").focus();
}

/** Show what the address names. */
async function route() {
  if (!call.state.desk) return;
  showPage(location.hash === "#/results" ? "results" : "desk");
  if (location.hash === "#/results") return showResults();
  const id = location.hash.startsWith(CARD) && decodeURIComponent(location.hash.slice(CARD.length));
  if (!call.state.view && !id) await call.restore();
  else if (id && id !== call.shownId()) await call.open(id).catch((error) => call.open(null).then(() => Promise.reject(error)));
  else showAddress();
}

function showAddress() {
  const address = call.shownId() ? CARD + encodeURIComponent(call.shownId()) : "#/";
  if (!$("desk").hidden && location.hash !== address) history.replaceState(null, "", address);
}

async function start() {
  const desk = await api("desk");
  sessionStorage.staff = desk.staff;
  // Those who share a token are told apart by their browsers.
  localStorage.browser ??= String(Math.random()).slice(2);
  Object.assign(call.state, { desk, conversation: desk.is_shared ? localStorage.browser : "main" });
  $("staff").textContent = desk.staff;
  $("synthetic").hidden = !desk.synthetic;
  $("next").textContent = `Next ${desk.noun}`;
  startChat();
  showPage("desk");
  $("message").focus();
  await Promise.all([route(), queue.showQueue()]);
}

const quietly = (work) => work().catch(() => {});

call.changes.addEventListener("view", (event) => (drawCard(event.detail.isNew), showAddress()));
addEventListener("input", () => $("notice").className && notify(""));
call.changes.addEventListener("saving", markSaving);
call.changes.addEventListener("acted", () => quietly(queue.showQueue));
setInterval(() => $("desk").hidden || (quietly(call.refresh), quietly(queue.showQueue)), REFRESH_EVERY);

$("search").oninput = $("order").onchange = handler(queue.restart);
$("find").onsubmit = handler(queue.find);
$("more").onclick = handler(queue.showMore);
$("next").onclick = handler(KEYS.N[1]);
$("ask").onsubmit = handler(() => send());
$("sign-in").onsubmit = handler(async () => {
  const token = $("token").value;
  $("token").value = "";
  try {
    sessionStorage.staff = (await request("sign-in", { token })).staff;
  } catch (error) {
    return askToSignIn(error.message);
  }
  await start();
});
$("sign-out").onclick = handler(async () => {
  const waiting = call.state.view?.pending.length;
  await api("call", { conversation: call.state.conversation }).catch(() => {});
  await request("sign-out", {});
  history.replaceState(null, "", "#/");
  notify("");
  askToSignIn(`You are signed out.${waiting ? " Outcomes that you did not confirm will be waiting when you sign in again." : ""}`);
});
document.onkeydown = onKey;
onhashchange = handler(route);
addEventListener("signed-out", () => $("sign-in").hidden && askToSignIn(call.state.desk ? "Your token is no longer valid. Ask for a new one." : ""));
fill($("keys").lastElementChild, Object.entries(KEYS).flatMap(([key, [does]]) => [h("dt", {}, h("kbd", {}, key === "F2" ? key : `Alt+${key}`)), h("dd", {}, does)]));

const arrival = location.hash;
if (["#/signed-in", "#/wrong-token"].includes(arrival)) {
  sessionStorage.clear();
  history.replaceState(null, "", "#/");
}
if (arrival === "#/wrong-token") askToSignIn("That token is wrong, or has been revoked.");
else handler(start)();
