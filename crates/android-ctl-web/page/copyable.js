// Text and files to take away from the page.

/** @import { Word } from "./types" */
import { button, fill, make } from "./dom.js";
import { say, worded } from "./words.js";

/**
 * @param {string} address
 * @param {string} fileName
 */
export const downloadLink = (address, fileName) => make("a", { className: "button", href: address, download: fileName }, say("download"));

/**
 * @param {string} fileName
 * @param {() => string} textOf
 */
export const downloadButton = (fileName, textOf) =>
  button("download", () => {
    const address = URL.createObjectURL(new Blob([textOf()], { type: "application/octet-stream" }));
    downloadLink(address, fileName).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  });

/** @param {string} name Gives what can stand in a file's name and in an identifier. */
export const stemOf = (name) => name.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 60).replace(/^_|_$/g, "").toLowerCase() || "session";

/**
 * @param {Word} title
 * @param {string} text
 * @param {string} [fileName] With one, it can also be downloaded.
 */
export function copyable(title, text, fileName) {
  const code = make("pre", {}, text);
  const copy = button("copy", async () => {
    // Over plain HTTP from another computer there is no clipboard, and the selection serves.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard?.writeText(text).then(() => fill(copy, say("copied")));
  });
  const buttons = make("div", "row", copy, fileName && downloadButton(fileName, () => text));
  const className = text.includes("\n") ? "copyable long" : "copyable";
  return worded(make("div", { className, role: "group" }, say(title), code, buttons), title, "aria-label");
}
