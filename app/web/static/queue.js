// The call list and its search.

import * as call from "./call.js";
import { $, api, button, fill, h, latest, level, percent } from "./shared.js";

const PAGE = 50;
const MOST = 1000;
const HELD_BACK = {
  left: "has left",
  opted_out: "do not contact",
  control: "control group",
  accepted: "accepted lately",
  status_unknown: "may have left",
};

let length = PAGE;
let drawn = "";
const fetchList = latest(() =>
  api(`customers?${new URLSearchParams({ search: $("search").value, order: $("order").value, n: length, conversation: call.state.conversation })}`));

export async function showQueue() {
  const list = await fetchList();
  const key = JSON.stringify([list, call.shownId()]);
  if (!list || key === drawn) return list;
  drawn = key;
  $("matching").textContent = `${list.matching.toLocaleString()} ${$("search").value ? "found" : "to call"}`;
  $("more").hidden = list.customers.length >= Math.min(list.matching, MOST);
  fill($("calls"), list.customers.map(row));
  return list;
}

export function restart() {
  length = PAGE;
  return showQueue();
}

export function showMore() {
  length = Math.min(length + PAGE, MOST);
  return showQueue();
}

/** Open the id that was typed or else the only match. With neither, no old card is left live. */
export async function find() {
  const typed = $("search").value.trim();
  if (!typed) return;
  try {
    await call.open(typed);
  } catch (error) {
    if (error.status !== 404) throw error;
    const list = await api(`customers?${new URLSearchParams({ search: typed, n: 1 })}`);
    await call.open(list.matching === 1 ? list.customers[0].customer_id : null);
    if (list.matching !== 1) throw list.matching ? new Error(`${list.matching} ids hold “${typed}”. Pick one from the list.`) : error;
  }
}

function row(each) {
  const until = each.rests_until && `not before ${new Date(each.rests_until).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
  const standing = HELD_BACK[each.held_back] ?? (each.held_by ? `with ${each.held_by}` : until);
  const parts = [
    h("b", {}, each.customer_id),
    h("b", { className: level(each.risk) }, percent(each.risk)),
    h("span", { className: standing ? "soft warn" : "soft" }, standing ?? call.state.desk.actions[each.action]?.label ?? "no offer"),
  ];
  return h("li", {}, button(parts, () => call.open(each.customer_id), { ariaCurrent: String(each.customer_id === call.shownId()) }));
}
