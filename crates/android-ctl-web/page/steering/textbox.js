// The box for text that is written with an input method, or on a touch screen.

import { form, input } from "../dom.js";
import { dryRun, renewable } from "../link.js";
import { worded } from "../words.js";
import { drained, send } from "./queue.js";

const PROBE = "probe";

export function textBox() {
  const box = worded(worded(input({ required: true }), "textToType", "placeholder"), "textToType", "aria-label");
  const renew = renewable();
  // The text is shown only once a dry run has shown its own, which it does not for a password or a PIN.
  const maskIfSecret = async () => {
    const signal = renew();
    box.classList.add("masked");
    await drained();
    // With no field in focus, it would wait for one, and hold up the typing.
    const plan = await dryRun("type_text", { text: PROBE }, { signal, timeoutMs: 0 });
    if (!plan.stale) box.classList.toggle("masked", !plan.ok || !plan.data.action.startsWith(`type "${PROBE}"`));
  };
  box.addEventListener("focus", maskIfSecret);
  const type = async () => {
    const text = box.value;
    const onSent = () => box.value.startsWith(text) && (box.value = box.value.slice(text.length));
    send("type_text", { text }, { onSent });
    await drained();
    // The app may have moved the focus.
    if (!box.value) void maskIfSecret();
  };
  return form("type", type, [box]);
}
