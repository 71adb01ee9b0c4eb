// What has been approved in advance: remembered approvals, and handing off.

/** @import { Grant, Result, View } from "../types" */
import { badge } from "../badge.js";
import { button, card, make, note } from "../dom.js";
import { handOffCard } from "../handoff.js";
import { request } from "../link.js";
import { liveList, row } from "../list.js";
import { outlet } from "../results.js";
import { safetyNote } from "../safety.js";
import { say } from "../words.js";

/** @returns {View} */
export function approvals() {
  const [rights, trouble] = [safetyNote("agent"), outlet()];
  /** @param {Grant} grant */
  const withdraw = async (grant) => {
    trouble.showError(await request("approvals", { withdraw: grant }));
    await list.refresh();
  };
  const list = liveList({
    load: (signal) => /** @type {Promise<Result<Grant[]>>} */ (request("approvals", {}, { signal })),
    itemsOf: (grants) => grants,
    keyOf: (grant) => JSON.stringify(grant),
    rowOf: (grant) =>
      row([grant.operation, grant.risk && badge(grant.risk)], [grant.package ?? say("anyArguments")], [], [button("withdraw", () => withdraw(grant))]),
    none: "noGrants",
    everyMs: 1000,
  });
  return {
    element: make("div", "stack", card("grants", rights.element, note("grantsHelp"), trouble.element, list.element), handOffCard()),
    enter: (signal) => Promise.all([rights.load(signal), list.follow(signal)]),
  };
}
