// The card: who is in hand, what to say, and what came of it.

import * as call from "./call.js";
import { profileParts } from "./profile.js";
import { $, api, button, effect, fill, h, handler, latest, level, notify, percent, section, soft } from "./shared.js";

const fetchWording = latest((id) =>
  api(`wording/${encodeURIComponent(id)}?${new URLSearchParams({ conversation: call.state.conversation })}`));
let worded = null; // The model's words, and the built-in ones that they stand for.

/** Draw the card. The profile's forms are left as they are while the same person is in hand. */
export function drawCard(isNew) {
  const { view, desk } = call.state;
  const card = view.card?.problem ? null : view.card;
  fill($("who"), view.card ? who(view, desk) : h("p", { className: "empty" }, `Take the next ${desk.noun}, find one by id, or type an id in the chat.`));
  fill($("pending"), view.pending.length > 0 && pending(view));
  fill($("call"), card && (view.call.offer ? duringTheCall : afterTheCall)(view, desk));
  if (isNew) {
    fill($("more-about"), card && profileParts(card, desk, declined));
    $("card").scrollTop = 0;
  } else if ($("recourse")?.open) {
    $("recourse").ontoggle();
  }
  markSaving();
  if (card && desk.has_model && view.call.offer) handler(() => reword(card))();
}

export function markSaving() {
  $("card").ariaBusy = String(call.state.isSaving);
  for (const each of $("card").querySelectorAll(".saves")) each.ariaDisabled = String(call.state.isSaving);
}

export async function copyNote() {
  $("note")?.select();
  await navigator.clipboard.writeText(call.state.view.note);
  notify("Copied.");
}

const saving = (text, work, ariaLabel) => button(text, work, { className: "saves", ariaLabel });

const declined = () =>
  call.state.view.pending
    .map((each) => each.proposal)
    .filter((each) => each.customer_id === call.shownId() && each.outcome === "declined")
    .map((each) => each.action);

function who({ card, concern, held_because }, desk) {
  const stops = concern.filter((line) => line.kind === "warning").map((line) => line.text);
  const warnings = [...card.warnings, ...stops, held_because, card.problem && `This row cannot be trusted: ${card.problem}.`];
  const isAssumed = card.modelled_risk !== null;
  const basis = isAssumed ? `assumed; the model says ${percent(card.modelled_risk)}` : `risk of leaving${desk.period ? ` in ${desk.period}` : ", period unknown"}`;
  return [
    h("div", { className: "top" },
      h("div", {}, h("h1", {}, card.customer_id), card.reason && h("p", { className: "reason" }, desk.reasons[card.reason])),
      card.risk !== null && h("div", { className: "risk" }, h("b", { className: level(card.risk) }, percent(card.risk)), soft(basis))),
    warnings.some(Boolean) && h("p", { id: "campaign", className: "banner" }, warnings.filter(Boolean).join(" ")),
  ];
}

function pending(view) {
  const rows = view.pending.map(({ proposal, text }) =>
    h("li", { className: "row" },
      h("p", { className: "reason" }, text, proposal.customer_id !== view.call.customer_id && h("b", { className: "warn" }, " (an earlier call)")),
      view.pending.length > 1 && saving("Drop", () => call.discard([proposal]), `Drop: ${text}`)));
  return [
    h("h2", {}, "Not recorded yet"),
    h("ul", {}, rows),
    h("div", { className: "buttons" },
      button("Confirm", call.confirm, { className: "primary saves", title: "F2" }),
      saving("Discard", () => call.discard())),
  ];
}

function hearing(view, desk) {
  const leaving = h("input", { type: "checkbox", ariaLabel: "Asked to leave", checked: view.call.asked_to_leave });
  leaving.onchange = handler(() => call.set({ asked_to_leave: leaving.checked }));
  const chips = Object.entries(desk.concerns).map(([id, label]) => {
    const isSet = id === view.call.concern;
    return button(label, () => call.set({ concern: isSet ? null : id }), { className: "chip", ariaPressed: String(isSet) });
  });
  return section("What they say",
    h("div", { id: "concerns", className: "buttons" }, h("label", { className: "chip" }, leaving, " Asked to leave"), chips),
    view.concern.filter((line) => line.kind !== "warning").map((line) => h("p", {}, line.text)));
}

function duringTheCall(view, desk) {
  const { card } = view;
  const inHand = view.call.offer;
  const isAskedFor = view.is_worth_sending || view.call.asked_to_leave;
  const kinds = [...new Set(card.offers.map((offer) => offer.evidence))];
  const isWorded = worded?.of === card.explanation;
  return [
    section(isAskedFor ? "Say" : "Say, only if they ask to leave",
      h("blockquote", { id: "script" }, card.scripts[inHand] ?? "This offer has no set words.")),
    hearing(view, desk),
    section("Offers",
      h("ol", { id: "offers" }, card.offers.map((offer) => offerRow(offer, card, desk, inHand))),
      h("p", { id: "explanation" }, isWorded ? worded.text : card.explanation),
      h("p", { id: "wording", className: "soft" }, isWorded && worded.by),
      soft(...kinds.map((kind) => `${kind}: ${desk.evidence[kind]}. `), desk.illustrative && "Money is illustrative.")),
    history(view),
    outcomes(view),
    view.call.recorded.length > 0 && wrapUp(view),
  ];
}

function afterTheCall(view, desk) {
  const [first] = view.card.offers;
  const reopen = first && h("p", {}, button("Show the offers that are still open", () => call.set({ offer: first.action })));
  return [wrapUp(view), history(view), hearing(view, desk), outcomes(view), reopen];
}

function offerRow(offer, card, desk, inHand) {
  const { action, label, evidence } = offer;
  const { family } = desk.actions[action];
  const hasKin = card.offers.some((other) => other !== offer && desk.actions[other.action].family === family);
  const answer = (text, outcome, isWide) => saving(text, () => call.record(outcome, action, isWide), `${text} ${isWide ? `(${label})` : label}`);
  return h("li", { className: "row" },
    h("div", {},
      button(label, () => call.set({ offer: action }), { className: "offer-name", ariaPressed: String(action === inHand) }),
      soft(`${effect(card.risk, offer.risk_drop, evidence)} `, h("span", { className: "tag", title: desk.evidence[evidence] }, evidence), ` ${score(offer, desk)}`)),
    h("div", { className: "buttons" },
      hasKin && answer(`No ${family} at all`, "declined", true),
      answer("Declined", "declined", false),
      answer("Accepted", "accepted", false)));
}

function score(offer, desk) {
  if (desk.currency === null) return `score ${offer.score.toFixed(3)}`;
  return `net value ${offer.score < 0 ? "−" : ""}${desk.currency}${Math.abs(offer.score).toFixed(2)}`;
}

function history(view) {
  const rows = view.card.history.map((entry) =>
    h("li", { className: "row" },
      h("div", {},
        h("p", { className: `reason ${entry.outcome === "accepted" ? "low" : ""}` }, view.history[entry.id]),
        soft(`${new Date(entry.at).toLocaleString()} · ${entry.staff}`)),
      entry.business && saving("Undo", () => call.undo(entry), `Undo ${view.history[entry.id]}`)));
  return rows.length > 0 && section("Recorded", h("ul", { id: "history" }, rows));
}

function outcomes({ card }) {
  const isBarred = card.campaign?.arm === "do_not_contact";
  return h("div", { className: "buttons" },
    !card.already_left && saving("No answer", () => call.record("no_answer")),
    !card.already_left && saving("Has left", () => call.record("left")),
    saving(isBarred ? "Allow contact" : "Do not contact", () => call.record(isBarred ? "opted_in" : "opted_out")));
}

function wrapUp(view) {
  return section("Wrap up",
    h("textarea", { id: "note", ariaLabel: "Note for the CRM", readOnly: true, value: view.note, rows: view.note.split("\n").length }),
    h("div", { className: "buttons" }, button("Copy note", copyNote), button("End call", () => call.open(null))));
}

async function reword(card) {
  if (worded?.of === card.explanation) return;
  worded = { of: card.explanation, text: card.explanation, by: "The model is wording this…" };
  $("wording").textContent = worded.by;
  const answer = await fetchWording(card.customer_id);
  if (!answer || worded.of !== card.explanation) return;
  const isModels = answer.action === card.action && ["model", "repaired"].includes(answer.wording);
  worded.text = isModels ? answer.explanation : card.explanation;
  worded.by = isModels ? "Worded by the model, and checked." : `Built-in wording. ${answer.wording_note ?? ""}`;
  drawCard(false);
}
