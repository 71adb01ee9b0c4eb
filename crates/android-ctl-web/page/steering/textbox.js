// The box for text that is written on a touch screen, or before it is sent.

import { form, input } from "../dom.js";
import { dryRun, renewable } from "../link.js";
import { worded } from "../words.js";
import { drained, send } from "./queue.js";

const PROBE = "probe";

export function textBox() {
  const box = worded(worded(input({ required: true, className: "masked" }), "textToType", "placeholder"), "textToType", "aria-label");
  const renew = renewable();
  /** Text that was written for a password stays one, wherever the phone's focus goes. */
  let isSecret = false;
  const mask = () => {
    box.classList.add("masked");
    return renew();
  };
  // The text is shown only once a dry run has shown its own, which it does not for a password or a PIN.
  const revealIfPlain = async () => {
    const signal = mask();
    await drained();
    isSecret &&= box.value !== "";
    // With no field in focus, it would wait for one, and hold up the typing.
    const plan = await dryRun("type_text", { text: PROBE }, { signal, timeoutMs: 0 });
    if (plan.stale || !plan.ok) return;
    isSecret ||= !plan.data.action.startsWith(`type "${PROBE}"`);
    box.classList.toggle("masked", isSecret);
  };
  box.addEventListener("focus", revealIfPlain);
  box.addEventListener("blur", mask);
  const type = async () => {
    const text = box.value;
    const onSent = () => box.value.startsWith(text) && (box.value = box.value.slice(text.length));
    send("type_text", isSecret ? { text, secret: true } : { text }, { onSent });
    await drained();
    // The app may have moved the focus.
    if (box === document.activeElement) void revealIfPlain();
  };
  return form("type", type, [box]);
}
