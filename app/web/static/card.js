// One customer's card.

import { api, effect, h, handler, latest, level, percent } from "./shared.js";

const section = (title, ...parts) => h("section", {}, h("h2", {}, title), ...parts);
const soft = (...parts) => h("p", { className: "soft" }, ...parts);

/**
 * Give the card's parts. `act` has `record(action, outcome, wholeFamily)`, `undo(entry)` and
 * `bar(listed)`, and `inHand` is the offer that the chat has arrived at, if any.
 */
export function cardParts(card, desk, act, inHand) {
  const title = h("h1", {}, card.customer_id);
  if (card.problem) return [title, h("p", { className: "warn" }, `This row cannot be trusted: ${card.problem}.`)];

  const reason = h("p", { className: "reason" }, desk.reasons[card.reason]);
  const risk = h("b", { className: level(card.risk) }, percent(card.risk));
  const period = desk.period ? ` in ${desk.period}` : "";
  const isBarred = card.campaign?.arm === "do_not_contact";
  return [
    h("div", { className: "top" },
      h("div", {}, title, reason, ...card.conditions.map((condition) => soft(condition))),
      h("div", { className: "risk" }, risk, soft(`risk of leaving${period}`))),
    card.warnings.length > 0 && h("p", { id: "campaign", className: "warn" }, card.warnings.join(" ")),
    card.history.length > 0 && history(card, desk, act),
    h("div", {}, h("p", { id: "explanation" }, card.explanation), h("p", { id: "wording", className: "soft" })),
    ...(card.offers.length ? offers(card, desk, act, inHand) : []),
    drivers(card),
    desk.route_caveat && recourse(card, desk),
    whatIf(card, desk),
    h("p", {}, h("button", { onclick: handler(() => act.bar(!isBarred)) }, isBarred ? "Allow contact" : "Do not contact")),
  ].filter(Boolean);
}

function offers(card, desk, act, inHand) {
  const script = h("blockquote", { id: "script" });
  const names = card.offers.map((offer) =>
    h("button", { className: "offer-name", title: "Show the words to say", onclick: () => choose(offer.action) }, offer.label));

  function choose(action) {
    script.textContent = card.scripts[action] ?? "This offer has no set words.";
    card.offers.forEach((offer, at) => (names[at].ariaPressed = String(offer.action === action)));
  }

  const button = (text, label, ...outcome) =>
    h("button", { ariaLabel: `${text} ${label}`, onclick: handler(() => act.record(...outcome)) }, text);

  const rows = card.offers.map((offer, at) => {
    const { family } = desk.actions[offer.action];
    const hasKin = card.offers.some((other) => other !== offer && desk.actions[other.action].family === family);
    const evidence = h("span", { className: "tag", title: desk.evidence[offer.evidence] }, offer.evidence);
    return h("li", { className: "row" },
      h("div", {}, names[at], soft(`${effect(card.risk, offer.risk_drop, offer.evidence)} `, evidence, ` ${score(offer, desk)}`)),
      h("div", { className: "buttons" },
        hasKin && button(`No ${family} at all`, `(${offer.label})`, offer.action, "declined", true),
        button("Declined", offer.label, offer.action, "declined", false),
        button("Accepted", offer.label, offer.action, "accepted", false)));
  });
  choose([inHand, card.action].find((action) => action in card.scripts) ?? card.offers[0].action);

  const kinds = [...new Set(card.offers.map((offer) => offer.evidence))];
  const notes = kinds.map((kind) => `${kind}: ${desk.evidence[kind]}. `);
  return [
    section(card.action === "NONE" ? "Say, only if they ask to leave" : "Say", script),
    section("Offers", h("ol", { id: "offers" }, rows), soft(...notes, desk.illustrative && "Money is illustrative.")),
  ];
}

function score(offer, desk) {
  if (desk.currency === null) return `score ${offer.score.toFixed(3)}`;
  return `net value ${offer.score < 0 ? "−" : ""}${desk.currency}${Math.abs(offer.score).toFixed(2)}`;
}

function history(card, desk, act) {
  const rows = card.history.map((entry) => {
    const what = entry.whole_family ? `every ${entry.family} offer` : desk.actions[entry.action]?.label ?? entry.action ?? "";
    const outcome = h("b", { className: entry.outcome === "accepted" ? "low" : "medium" }, entry.outcome.replace("_", " "));
    return h("li", { className: "row" },
      h("div", {}, h("p", { className: "reason" }, outcome, ` ${what}`), soft(`${new Date(entry.at).toLocaleString()} · ${entry.staff}`)),
      entry.business && h("button", { ariaLabel: `Undo ${what || entry.outcome}`, onclick: handler(() => act.undo(entry)) }, "Undo"));
  });
  return section("Recorded", h("ul", { id: "history" }, rows));
}

function drivers(card) {
  const largest = Math.abs(card.drivers[0].log_odds) || 1;
  return section("What moves the risk", card.drivers.map((driver) => {
    const raises = driver.log_odds > 0;
    const bar = h("div", { className: `bar ${raises ? "high" : "low"}` });
    bar.style.width = `${(100 * Math.abs(driver.log_odds)) / largest}%`;
    return h("div", { className: "driver" }, h("span", {}, `${driver.label}: ${driver.value}`), bar, soft(raises ? "raises" : "lowers"));
  }));
}

function recourse(card, desk) {
  const goal = [50, 30, 20, 10].find((whole) => whole <= card.risk * 100) ?? 5;
  const target = h("input", { type: "number", min: 1, max: 99, value: goal, required: true });
  const result = h("div", { id: "routes", ariaLive: "polite" });
  const ask = latest(() => api(`recourse/${encodeURIComponent(card.customer_id)}?target=${target.value / 100}`));

  const update = handler(async () => {
    const answer = target.checkValidity() && (await ask());
    if (!answer) return;
    const routes = Object.keys(answer.changes).length ? [answer, ...answer.alternatives] : [];
    const rows = routes.map((route) =>
      h("li", { className: "row" }, h("p", {}, route.rule), soft(`cost ${route.cost.toFixed(2)} · risk after ${route.shown_risk}`)));
    result.replaceChildren(h("p", {}, answer.verdict), h("ol", {}, rows), soft(rows.length > 0 && desk.route_caveat));
  });

  const form = h("form", { className: "goal", onchange: update, onsubmit: update }, h("label", {}, "Get the risk below ", target, " %"));
  return h("details", { ontoggle: update }, h("summary", {}, "What would it take?"), form, result);
}

function whatIf(card, desk) {
  const result = h("output", {}, "Change a value to see the risk.");
  const fields = Object.entries(desk.columns).map(([name, column]) => {
    const now = String(card.profile[name] ?? "");
    const choices = column.levels && [...(now ? [] : [""]), ...column.levels];
    const field = choices ? h("select", { name }, choices.map((choice) => new Option(choice))) : h("input", { name, inputMode: "decimal" });
    field.value = now;
    return h("label", {}, column.label, field);
  });
  const ask = latest((changes) => api("what-if", { customer_id: card.customer_id, changes }));

  async function update(event) {
    event.preventDefault();
    const changed = [...new FormData(form)].filter(([name, value]) => value !== String(card.profile[name] ?? ""));
    try {
      const answer = await ask(Object.fromEntries(changed));
      const caveat = answer?.unapproved.length || answer?.ineligible.length ? " This is not an offer that can be made." : "";
      if (answer) result.value = `${effect(answer.risk, answer.risk_drop, answer.evidence)} (${answer.evidence}).${caveat}`;
    } catch (error) {
      result.value = error.message;
    }
  }

  const form = h("form", { className: "what-if", onchange: update, onsubmit: update }, result, fields);
  return h("details", {}, h("summary", {}, "Profile and what-if"), form);
}
