import { defineConfig } from "@playwright/test";
import type { AndroidTestOptions } from "android-ctl/playwright";

export default defineConfig<AndroidTestOptions>({
  use: { androidApp: "io.appium.android.apis" },
});
