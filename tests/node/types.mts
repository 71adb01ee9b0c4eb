// Compiled against the built declarations, and never run. Each expected error shows that a type is not `any`.

import { AndroidCtlError, type Element, Session, connect, expect } from "android-ctl";
import { setUpAndroid } from "android-ctl/vitest";
import { expect as vitestExpect } from "vitest";

const device = await connect("virtual");
const element: Element = (await device.find({ role: "switch" }).readElement()).data;
export const png: Buffer = (await device.screenshot()).bytes;
await device.grant(undefined, "CAMERA", { reason: element.text });
await device.swipe("up", { target: device.find("List") });
await device.setRotation((await device.setRotation("landscape")).data.before);
await device.drag([540, 1800], device.find("Bin").or({ hasText: /bin/ }));
await vitestExpect(setUpAndroid({ app: true }).app.find("OK")).not.toHaveText(["OK"], { ignoreCase: true });

// @ts-expect-error
await vitestExpect(device.find("OK")).toHaveCount("2");
// @ts-expect-error
await device.swipe("sideways");
// @ts-expect-error
await device.tap("OK", { expct: "Done" });
// @ts-expect-error
await device.uninstall(process.env.APP);
// @ts-expect-error
await device.fill("id=email");
// @ts-expect-error
await device.find("OK").tap({ x: 1 });
// @ts-expect-error
await new Session().tap("OK");
// @ts-expect-error
await expect(device.find({ role: "knob" })).toBeVisible();
// @ts-expect-error
export const checked: boolean = element.checked;
// @ts-expect-error
export const isLost = (error: AndroidCtlError) => error.code === "lost";
