// The chat. What was typed stays in this tab, and outlives a reload.

import * as call from "./call.js";
import { $, api, button, h } from "./shared.js";

const KEPT = 60;
let sending = Promise.resolve();

const saved = () => JSON.parse(sessionStorage.log ?? "[]");

function thumbsDown(turn) {
  const mark = async () => {
    await api("chat/thumbs-down", { conversation: call.state.conversation, turn });
    element.replaceWith(h("p", { className: "aside" }, "Marked for review."));
  };
  const element = button("👎", mark, { className: "chip", ariaLabel: "Mark this answer as wrong" });
  return element;
}

function draw(lines, className, turn) {
  const said = lines.map((line) => h("p", { className: line.kind ?? "" }, line.text));
  const element = h("div", { className }, said, turn && thumbsDown(turn));
  $("log").append(element);
  $("log").scrollTop = $("log").scrollHeight;
  return element;
}

const keep = (...entries) => (sessionStorage.log = JSON.stringify([...saved(), ...entries].slice(-KEPT)));

export function startChat() {
  $("log").replaceChildren();
  draw([{ text: `Give me the ${call.state.desk.noun}'s id and what they said, such as “… wants to leave”.` }], "theirs");
  for (const entry of saved()) draw(...entry);
}

/** Send what is in the box. Messages go one at a time, in the order typed. */
export function send(message = $("message").value) {
  $("message").value = "";
  const mine = draw([{ text: message }], "mine waiting");
  sending = sending.then(async () => {
    try {
      const answer = await call.say(message);
      mine.className = "mine";
      draw(answer.lines, "theirs", answer.turn);
      keep([[{ text: message }], "mine"], [answer.lines, "theirs", answer.turn]);
    } catch (error) {
      mine.className = "mine failed";
      mine.append(h("p", {}, `Not saved: ${error.message} `, button("Send again", () => (mine.remove(), send(message)))));
    }
  });
}
