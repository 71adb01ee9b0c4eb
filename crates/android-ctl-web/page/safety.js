// Sentences about what runs, asks or is refused. They follow the safety mode that the server really has.

/** @import { Result } from "./types" */
import { fill, make } from "./dom.js";
import { request } from "./link.js";
import { perishable } from "./results.js";
import { isWord, say } from "./words.js";

/** @param {"agent" | "input" | "destructive"} subject An agent's rights, or the person's own input or destructive commands. */
export function safetyNote(subject) {
  const element = perishable(make("p", "note"));
  /** @param {AbortSignal} signal */
  const load = async (signal) => {
    /** @type {Result<Record<"agent" | "input" | "destructive", string>>} */
    const result = await request("safety", {}, { signal });
    const word = result.ok ? `${subject}_${result.data[subject].replace("-", "_")}` : "";
    if (result.stale) return;
    fill(element, isWord(word) && say(word));
    document.body.classList.toggle("read-only", result.ok && result.data.input === "refuse");
  };
  return { element, load };
}
