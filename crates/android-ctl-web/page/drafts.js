// What the person has written, kept across a reload for as long as the tab is open.

/** @type {Map<string, () => unknown>} */
const readers = new Map();

/**
 * Gives what was kept under this name, and keeps what `read` gives from now on.
 * @template T
 * @param {string} name
 * @param {() => T} read
 * @returns {T | undefined}
 */
export function keep(name, read) {
  readers.set(name, read);
  return JSON.parse(sessionStorage.getItem(`draft:${name}`) ?? "null") ?? undefined;
}

/**
 * Keeps the values of these controls. Never give it one for a key or a password.
 * @param {string} view
 * @param {Record<string, {value: string}>} controls
 */
export function keepDrafts(view, controls) {
  for (const [name, control] of Object.entries(controls)) control.value = keep(`${view}.${name}`, () => control.value) ?? control.value;
}

function save() {
  const texts = [...readers].map(([name, read]) => /** @type {const} */ ([`draft:${name}`, JSON.stringify(read() ?? null)]));
  // The longest last, since it may not fit.
  for (const [name, text] of texts.toSorted(([, a], [, b]) => a.length - b.length)) sessionStorage.setItem(name, text);
}

addEventListener("pagehide", save);
// A browser may discard a hidden tab without another event.
document.addEventListener("visibilitychange", save);
