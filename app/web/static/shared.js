// Building elements, calling the API and wording figures.

/** Make an element. Strings become text nodes, so nothing from the server is ever read as HTML. */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const $ = (id) => document.getElementById(id);

/** Replace an element's children. If one had the focus, its successor of the same name gets it. */
export function fill(element, ...children) {
  const name = (each) => each.ariaLabel ?? each.textContent;
  const focused = element.contains(document.activeElement) ? name(document.activeElement) : null;
  element.replaceChildren(...children.flat().filter(Boolean));
  if (focused === null) return;
  const stops = [...element.querySelectorAll("button, select, input, textarea")];
  (stops.find((each) => name(each) === focused) ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** Send a request, as a POST if there is a body. A refusal throws its message, with its `status`. */
export async function request(path, body) {
  // The name keeps this tab its own, whoever signs in beside it.
  const headers = { "Content-Type": "application/json", "X-Carre-Staff": encodeURIComponent(sessionStorage.staff ?? "") };
  const options = { headers, signal: AbortSignal.timeout(30_000), ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(path, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  $("offline").hidden = Boolean(answer);
  if (!answer) throw new Error("The server did not answer.");
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}

export async function api(path, body) {
  try {
    return await request(`api/${path}`, body);
  } catch (error) {
    if (error.status === 401) dispatchEvent(new Event("signed-out"));
    throw error;
  }
}

let noticeTimer;
/** Show a notice. One about a failure stays until it is clicked, or staff type again. */
export function notify(text, isFailure = false) {
  Object.assign($("notice"), { textContent: text, className: isFailure ? "failure" : "", onclick: () => notify("") });
  clearTimeout(noticeTimer);
  if (!isFailure) noticeTimer = setTimeout(() => ($("notice").textContent = ""), 4000);
}

/** Wrap an event handler so that its failure is shown, and the second click of a double does nothing. */
export const handler = (work) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  if (event?.detail > 1) return;
  try {
    await work(event);
  } catch (error) {
    if (error.status !== 401) notify(error.message, true);
  }
};

export const button = (text, work, properties) => h("button", { type: "button", onclick: handler(work), ...properties }, text);
export const section = (title, ...parts) => h("section", {}, h("h2", {}, title), ...parts);
export const soft = (...parts) => h("p", { className: "soft" }, ...parts);

/** Wrap a request so that an answer overtaken by a later request comes back as null. */
export function latest(request) {
  let count = 0;
  return async (...given) => {
    const mine = ++count;
    const answer = await request(...given);
    return mine === count ? answer : null;
  };
}

export function percent(share) {
  const whole = Math.round(share * 100);
  return { 0: "<1%", 100: ">99%" }[whole] ?? `${whole}%`;
}

export const level = (risk) => (risk >= 0.5 ? "high" : risk >= 0.2 ? "medium" : "low");

export function effect(risk, drop, evidence) {
  const unseen = drop === 0 && evidence === "modelled";
  return unseen ? "The model sees no effect" : `Risk ${percent(risk)} → ${percent(risk - drop)}`;
}
