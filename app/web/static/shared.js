// Building elements, calling the API and wording figures.

/** Make an element. Strings become text nodes, so nothing from the server is ever read as HTML. */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const $ = (id) => document.getElementById(id);

/** Call the API: a POST if there is a body. A refusal throws its message. */
export async function api(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${path}`, body && { ...post, body: JSON.stringify(body) });
  const answer = await response.json();
  if (response.status === 401) {
    $("desk").hidden = true;
    $("sign-in").hidden = false;
  }
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

let noticeTimer;
export function notify(text) {
  $("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("notice").textContent = ""), 5000);
}

/** Wrap an event handler so that its failure is shown, and a form does not reload the page. */
export const handler = (work) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  try {
    await work(event);
  } catch (error) {
    notify(error.message);
  }
};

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
