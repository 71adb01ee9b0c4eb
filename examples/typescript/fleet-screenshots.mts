// Saves a screenshot of every attached device, all at once, in the current folder.

import { AndroidCtlError, Session, connect } from "android-ctl";

async function save(serial: string): Promise<void> {
  const out = `${serial.replace(":", "-")}.png`;
  try {
    await using device = await connect(serial);
    await device.screenshot({ out });
    console.log("saved", out);
  } catch (error) {
    if (!(error instanceof AndroidCtlError)) throw error;
    console.error(`${serial}: ${error.message}`);
  }
}

const { devices } = (await new Session().devices()).data;
await Promise.all(devices.filter((entry) => entry.state === "device").map((entry) => save(entry.serial)));
