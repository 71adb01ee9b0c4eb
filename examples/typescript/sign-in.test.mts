// ANDROID_CTL_DEVICE=virtual node --test
//
// node:test runs each file in a process of its own, and each process leases its own device.

import { after, beforeEach, test } from "node:test";

import { expect, lease } from "android-ctl";

const SHOP = "com.example.shop";
const device = await lease();
after(() => device.close());

beforeEach(async () => {
  await device.clearData(SHOP);
  await device.launchApp(SHOP);
  await device.find({ id: "email" }).fill("a@example.com");
});

test("signing in", async () => {
  await device.find({ id: "password" }).fill("opensesame");
  await device.find("Sign in").tap({ expect: "Welcome" });
  await expect(device.find({ role: "switch", text: "Offers" })).toBeChecked();
});

test("signing in needs a password", async () => {
  await device.find("Sign in").tap();
  await expect(device.find({ id: "error" })).toHaveText(/wrong email/i);
});
