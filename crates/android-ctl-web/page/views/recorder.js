// Recording the person's input as a test.

/** @import { Result } from "../types" */
import { button, card, fill, make, note } from "../dom.js";
import { keep } from "../drafts.js";
import { exporter } from "../exporter.js";
import { request } from "../link.js";
import { outlet } from "../results.js";
import { givingBackTheKeys } from "../screen.js";
import { drained } from "../steering/queue.js";
import { say } from "../words.js";

export function recorder() {
  const [place, trouble] = [make("div"), outlet()];
  let isOn = false;
  /** @param {boolean} on */
  const show = (on) => {
    isOn = on;
    fill(Object.assign(toggle, { ariaPressed: String(on) }), say(on ? "stopRecording" : "startRecording"));
  };
  const switchOver = async () => {
    // Input that is still queued belongs to what came before the click.
    await drained();
    /** @type {Result<string | null>} */
    const result = trouble.showError(await request("record", { on: !isOn }));
    if (!result.ok) return;
    show(!isOn);
    fill(place, isOn ? note("recording") : result.data ? exporter(result.data, "recording") : note("nothingRecorded"));
  };
  const toggle = givingBackTheKeys(button("startRecording", switchOver));
  const cut = () => {
    show(false);
    fill(place, note("recordingCut"));
  };
  // The server ends a recording with its link.
  if (keep("recording", () => isOn)) cut();
  addEventListener("beforeunload", (event) => isOn && event.preventDefault());
  addEventListener("linklost", () => isOn && cut());
  // A test is for one device.
  addEventListener("devicechange", () => isOn && toggle.click());
  return make("div", "needs-input", card("record", make("div", "row", toggle), trouble.element, place));
}
