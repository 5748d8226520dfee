// The chat. What was typed stays in this tab, and outlives a reload.

import * as call from "./call.js";
import { $, button, h } from "./shared.js";

const KEPT = 60;
let sending = Promise.resolve();

const saved = () => JSON.parse(sessionStorage.log ?? "[]");

function draw(lines, className) {
  const element = h("div", { className }, lines.map((line) => h("p", { className: line.kind ?? "" }, line.text)));
  $("log").append(element);
  $("log").scrollTop = $("log").scrollHeight;
  return element;
}

const keep = (...entries) => (sessionStorage.log = JSON.stringify([...saved(), ...entries].slice(-KEPT)));

export function startChat() {
  $("log").replaceChildren();
  draw([{ text: `Give me the ${call.state.desk.noun}'s id and what they said, such as “… wants to leave”.` }], "theirs");
  for (const [lines, className] of saved()) draw(lines, className);
}

/** Send what is in the box. Messages go one at a time, in the order typed. */
export function send(message = $("message").value) {
  $("message").value = "";
  const mine = draw([{ text: message }], "mine waiting");
  sending = sending.then(async () => {
    try {
      const answer = await call.say(message);
      mine.className = "mine";
      draw(answer.lines, "theirs");
      keep([[{ text: message }], "mine"], [answer.lines, "theirs"]);
    } catch (error) {
      mine.className = "mine failed";
      mine.append(h("p", {}, `Not saved: ${error.message} `, button("Send again", () => (mine.remove(), send(message)))));
    }
  });
}
