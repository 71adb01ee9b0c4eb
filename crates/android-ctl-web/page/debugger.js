// What scripts and hooks share: they need a debugger, which some devices cannot have.

import { dryRun, isUnsupported } from "./link.js";
import { outlet } from "./results.js";

/** @param {HTMLElement} view Its parts of the class `needs-debugger` are hidden where there is none. */
export function debuggerCheck(view) {
  const why = outlet();
  /** @param {AbortSignal} signal */
  const run = async (signal) => {
    // No such app exists, so only the device can be what is unsupported.
    const plan = await dryRun("lua_exec", { package: "android_ctl.none", source: "return" }, { signal });
    if (plan.stale) return;
    view.classList.toggle("without-debugger", isUnsupported(plan));
    if (isUnsupported(plan)) why.show(plan);
    else why.clear();
  };
  return { element: why.element, run };
}
