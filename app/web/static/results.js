// What came of the team's calls.

import { state } from "./call.js";
import { $, api, fill, h, handler, percent, soft } from "./shared.js";

export async function showResults(weeks = 12) {
  const found = await api(`results?weeks=${weeks}`);
  const { desk } = state;
  const period = h("select", { ariaLabel: "Period" }, [1, 4, 12, 52].map((n) => new Option(n === 1 ? "This week" : `Last ${n} weeks`, n, false, n === weeks)));
  period.onchange = handler(() => showResults(Number(period.value)));
  const figure = (count, label) => h("div", { className: "panel figure" }, h("b", {}, count.toLocaleString()), soft(label));
  const { total } = found;
  fill($("results"),
    h("div", { className: "top" }, h("h1", {}, "Results"), period),
    h("div", { className: "figures" }, figure(total.calls, "calls"), figure(total.accepted, "with an acceptance"), figure(total.lost, "lost"), figure(total.no_answer, "not answered")),
    table("Offer", found.by_offer, (id) => desk.actions[id]?.label ?? id),
    table("Concern", found.by_concern, (id) => desk.concerns[id] ?? id ?? "none given"),
    table("Week of", found.by_week, (day) => day),
    soft("A call is one person on one day with a recorded outcome. It is lost if they have left since. These calls were not randomized, so the figures do not show what an offer causes."));
}

function table(title, tallies, name) {
  const cells = (tag, values) => h("tr", {}, values.map((value) => h(tag, {}, String(value))));
  const share = (count, calls) => (count ? `${count} (${count === calls ? "100%" : percent(count / calls)})` : "0");
  const rows = tallies.map((each) => cells("td", [name(each.name), each.calls, share(each.accepted, each.calls), each.declined, share(each.lost, each.calls)]));
  return h("div", { className: "panel" },
    h("table", {}, cells("th", [title, "Calls", "Accepted", "Declined", "Lost"]), rows),
    !rows.length && soft("Nothing has been recorded in this period."));
}
