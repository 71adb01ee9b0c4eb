// The state of a task, a session, a hook, a device, a check or a decision, as a coloured word.

import { make } from "./dom.js";
import { isWord, say } from "./words.js";

const TONES = Object.entries({
  verified: ["verified", "done", "armed", "device", "works"],
  unverified: ["unverified", "running", "interrupted", "waiting", "idle", "asked", "standing", "handed_off", "modify"],
  failed: ["failed", "lost", "refused", "declined", "unanswered", "offline", "unauthorized", "fails", "destructive", "root"],
});

/** @param {string} state As the server names it. */
export function badge(state) {
  const word = `is_${state}`;
  const [tone] = TONES.find(([, states]) => states.includes(state)) ?? [""];
  return make("span", `badge ${tone}`, isWord(word) ? say(word) : state);
}
