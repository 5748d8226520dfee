// What the card knows of a customer besides the call: drivers, routes and the what-if.

import { api, h, handler, latest, section, soft } from "./shared.js";

/** Give the parts. `declined()` lists the offers that the call has turned down so far. */
export const profileParts = (card, desk, declined) => [
  drivers(card),
  desk.route_caveat && recourse(card, desk, declined),
  whatIf(card, desk),
];

function drivers(card) {
  const largest = Math.abs(card.drivers[0].log_odds) || 1;
  return section("What moves the risk", card.drivers.map((driver) => {
    const raises = driver.log_odds > 0;
    const bar = h("div", { className: `bar ${raises ? "high" : "low"}` });
    bar.style.width = `${(100 * Math.abs(driver.log_odds)) / largest}%`;
    return h("div", { className: "driver" }, h("span", {}, `${driver.label}: ${driver.value}`), bar, soft(raises ? "raises" : "lowers"));
  }));
}

function recourse(card, desk, declined) {
  const goal = [50, 30, 20, 10].find((whole) => whole <= card.risk * 100) ?? 5;
  const target = h("input", { type: "number", min: 1, max: 99, value: goal, required: true });
  const result = h("div", { id: "routes", ariaLive: "polite" });
  const query = () => new URLSearchParams([["target", target.value / 100], ...declined().map((each) => ["declined", each])]);
  const ask = latest(() => api(`recourse/${encodeURIComponent(card.customer_id)}?${query()}`));

  const update = handler(async () => {
    const answer = target.checkValidity() && (await ask());
    if (!answer) return;
    const routes = Object.keys(answer.changes).length ? [answer, ...answer.alternatives] : [];
    const rows = routes.map((route) =>
      h("li", { className: "row" }, h("p", {}, route.rule), soft(`cost ${route.cost.toFixed(2)} · risk after ${route.shown_risk}`)));
    result.replaceChildren(h("p", {}, answer.verdict), h("ol", {}, rows), soft(rows.length > 0 && desk.route_caveat));
  });

  const form = h("form", { className: "goal", onchange: update, onsubmit: update }, h("label", {}, "Get the risk below ", target, " %"));
  return h("details", { id: "recourse", ontoggle: update }, h("summary", {}, "What would it take?"), form, result);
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
      if (answer) result.value = `${answer.words[0].toUpperCase()}${answer.words.slice(1)}.${caveat}`;
    } catch (error) {
      result.value = error.message;
    }
  }

  const form = h("form", { className: "what-if", onchange: update, onsubmit: update }, result, fields);
  return h("details", {}, h("summary", {}, "Profile and what-if"), form);
}
