// A result's hint is written for a program, and may name operations, parameters and flags. This page has controls instead.

/** @import { Word } from "./types" */
import { say } from "./words.js";

export const HALT_HINT = "`android-ctl resume`";
/** Each part of a hint, with the page's words for the whole. A test finds each part in the source. @type {[string, Word][]} */
export const REWORDED = [
  ["use hide_keyboard first", "hintKeyboard"],
  ["name one as `target`", "hintField"],
  ["name another field as `target`", "hintField"],
  ["run this in the project's folder", "hintProject"],
  ["name the file with --file", "hintCopyEntry"],
  ["name the package, or a project", "hintApp"],
  ["use unlock", "hintUnlock"],
  ["use `unlock`", "hintUnlock"],
  ["press the key `wakeup`", "hintUnlock"],
  [HALT_HINT, "hintResume"],
  ["`name` takes up to 64", "hintScriptName"],
  ["another `--safety` mode", "hintSafety"],
  ["`android-ctl model set`", "hintModel"],
  ["launch_app", "hintLaunch"],
  ["`android-ctl problems", "hintCrashes"],
  ["`--device virtual` needs neither", "hintAdb"],
  ["`--device", "hintDevice"],
  ["`devices` shows its state", "hintDevice"],
  ["doctor`", "hintDoctor"],
  ["dex_search", "hintNames"],
];
const TERMINAL_COMMAND = /`(android-ctl|adb|pkg|brew) [^`]*`/g;
const NAME_FOR_A_PROGRAM = /`|(^|\s)(--[a-z]|[a-z]+_[a-z_]+([\s,;]|$))/;

/**
 * Gives nothing for a hint that cannot be followed here.
 * @param {string} hint
 * @param {boolean} namesOperations
 */
export function hintFor(hint, namesOperations) {
  const word = REWORDED.find(([part]) => hint.includes(part))?.[1];
  if (word) return say(word);
  return namesOperations || !NAME_FOR_A_PROGRAM.test(hint.replace(TERMINAL_COMMAND, "")) ? `hint: ${hint}` : undefined;
}
