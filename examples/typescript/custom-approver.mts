// Asks at the terminal before anything riskier than a tap.

import { createInterface } from "node:readline/promises";

import { type Approver, DeniedError, connect } from "android-ctl";

const approver: Approver = async (request, { signal }) => {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return (await terminal.question(`${request.text}\nAllow? [y/N] `, { signal })).trim() === "y";
  } finally {
    terminal.close();
  }
};

await using device = await connect("virtual", { policy: { safety: "confirm" }, approver });
try {
  console.log(`cleared (${(await device.clearData("com.example.shop")).verification})`);
} catch (error) {
  if (!(error instanceof DeniedError)) throw error;
  console.log(`${error.code}: ${error.message}`);
}
