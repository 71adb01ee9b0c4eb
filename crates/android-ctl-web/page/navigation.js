// The two rows of links: the groups, and the views of the group that is shown.

/** @import { ViewName, Word } from "./types" */
import { make } from "./dom.js";
import { say, worded } from "./words.js";

/** @type {[Word, ViewName[]][]} */
const GROUPS = [
  ["inspector", ["inspector"]],
  ["agents", ["activity", "chat", "approvals"]],
  ["debug", ["logs", "shell", "tasks", "scripts", "hooks"]],
  ["sessions", ["sessions"]],
  ["setUp", ["guide", "devices", "settings"]],
];

const groups = GROUPS.map(([word, names]) => ({
  link: make("a", { href: `#/${names[0]}` }, say(word)),
  tabs: names.map((name) => ({ name, link: make("a", { href: `#/${name}` }, say(name)) })),
}));
export const groupLinks = worded(make("nav", "groups", ...groups.map(({ link }) => link)), "groups", "aria-label");
export const viewLinks = worded(make("nav", "views", ...groups.flatMap(({ tabs }) => tabs.map(({ link }) => link))), "views", "aria-label");

/** @param {string} current A group's link leads back to the view of it that was shown last. */
export function markCurrent(current) {
  for (const { link, tabs } of groups) {
    const isShown = tabs.some(({ name }) => name === current);
    link.ariaCurrent = isShown ? "true" : null;
    if (isShown) {
      link.href = `#/${current}`;
      viewLinks.hidden = tabs.length === 1;
    }
    for (const tab of tabs) Object.assign(tab.link, { hidden: !isShown, ariaCurrent: tab.name === current ? "page" : null });
  }
}
