// Presses a button of the virtual phone's shop, and reports the crash that it causes.

import { AppFailedError, connect } from "android-ctl";

const SHOP = "com.example.shop";

await using device = await connect("virtual");
await device.launchApp(SHOP);
await device.find({ id: "email" }).fill("a@example.com");
await device.find({ id: "password" }).fill("opensesame");
await device.find("Sign in").tap({ expect: "Welcome" });

try {
  await device.find("Check out").tap();
} catch (error) {
  if (!(error instanceof AppFailedError)) throw error;
  console.log(error.message);
}
for (const problem of (await device.problems(SHOP)).data.problems) {
  console.log(problem.kind, "in", problem.process);
  for (const cause of problem.causes) {
    console.log(`  ${cause.name}: ${cause.message}`);
  }
}
