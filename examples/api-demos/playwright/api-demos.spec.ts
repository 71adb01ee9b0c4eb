// npx playwright test

import { expect, test } from "android-ctl/playwright";

import { Cheeses, Controls, Dates, Dialogs, Dots, Menu, Names, Planets, Ratings, SeekBar, Tabs, open } from "./pages";

test("the menu leads to a demo", async ({ app }) => {
  const menu = new Menu(app);
  await menu.open("Views");
  await menu.open("Date Widgets");
  await expect(menu.entries).toHaveText(["1. dialog", "2. inline"], { ignoreCase: true });
});

test("the menu is filtered", async ({ app }) => {
  await expect(new Menu(app).entries.filter({ hasText: "access", hasNotText: "'" })).toHaveText(["Accessibility"]);
  await expect(app.find("NFC").or("OS")).toHaveCount(2);
});

test("a field takes any text", async ({ app }) => {
  const { field } = await open(app, Controls);
  await field.fill("Grüße, 世界");
  await expect(field).toHaveText("Grüße, 世界");
});

test("every box is checked, and one unchecked", async ({ app }) => {
  const { boxes } = await open(app, Controls);
  for (const box of await boxes.all()) {
    await box.check();
  }
  await boxes.first().uncheck();
  await expect(boxes.filter({ checked: false })).toHaveText(["Checkbox 1"]);
});

test("one radio button excludes the other", async ({ app }) => {
  const controls = await open(app, Controls);
  await controls.radio(1).check();
  await controls.radio(2).check();
  await expect(controls.radio(1)).not.toBeChecked();
  expect((await controls.radio(2).parent().readView()).data.childCount).toBe(2);
});

test("the hierarchy is what an XPath searches", async ({ app }) => {
  const { boxes } = await open(app, Controls);
  expect((await boxes.first().parent().hierarchy()).data.xml).toContain(`resource-id="${app.package}:id/check2"`);
  await expect(app.find({ xpath: `//node[@resource-id='${app.package}:id/check2']` })).toHaveText("Checkbox 2");
});

test("a spinner is set", async ({ app }) => {
  const { planet } = await open(app, Planets);
  await planet.setValue("Pluto");
  await expect(planet).toContainText("Pluto");
});

test("a slider is set", async ({ app }) => {
  const page = await open(app, SeekBar);
  await page.slider.setValue(37);
  await expect(page.progress).toHaveText("37 from touch=true");
});

test("a slider is tapped at its start", async ({ app }) => {
  const page = await open(app, SeekBar);
  await page.slider.tapAt(1, (await page.slider.readView()).data.height / 2);
  await expect(page.progress).toHaveText("0 from touch=true");
});

test("a rating is given", async ({ app }) => {
  const page = await open(app, Ratings);
  await page.rate(3.5);
  await expect(page.summary).toHaveText("Rating: 3.5/5");
});

test("a date is picked", async ({ app }) => {
  const page = await open(app, Dates);
  await page.pickDate("2020-02-29");
  await expect(page.shown).toHaveText(/^2-29-2020 /);
});

test("a time is picked on a dial", async ({ app }) => {
  const page = await open(app, Dates);
  await page.pickTime("19:43");
  await expect(page.shown).toContainText(" 19:43");
});

test("a time is picked on wheels", async ({ app }) => {
  const page = await open(app, Dates);
  await page.pickTime("12:25", { onWheels: true });
  await expect(page.shown).toContainText(" 12:25");
});

test("a number is picked", async ({ app }) => {
  const page = await open(app, Dates);
  await page.pickMinute(31);
  await expect(page.shown).toContainText(":31");
});

test("a list is searched down and up again", async ({ app }) => {
  const page = await open(app, Cheeses);
  await page.cheese("Baladi").scrollIntoView();
  expect(await page.cheese("Acorn").exists()).toBe(false);
  await page.cheese("Acorn").scrollIntoView({ direction: "up" });
  expect((await page.cheese("Acorn").center()).y).toBeLessThan((await page.cheese("Adelost").center()).y);
});

test("a group expands", async ({ app }) => {
  const { rows } = await open(app, Names);
  await rows.filter({ hasText: "Fish" }).tap();
  await expect(rows).toHaveText(["People Names", "Dog Names", "Cat Names", "Fish Names", "Goldy", "Bubbles"]);
});

test("a tab beyond the edge is chosen", async ({ app }) => {
  await (await open(app, Tabs)).choose(9);
  await expect(app.find("Content for tab with tag Tab 9")).toBeVisible();
});

test("a dialog tells what was chosen", async ({ app }) => {
  const page = await open(app, Dialogs);
  await page.chooseFromTheList("Command two");
  expect(await page.message.exists({ timeout: 5000 })).toBe(true);
  await expect(page.message).toHaveText("You selected: 1 , Command two");
});

test("a dot is carried along a path", async ({ app }) => {
  const page = await open(app, Dots);
  const [start, goal] = [await page.dot(1).center(), await page.dot(2).center()];
  const path = [start, { x: start.x, y: start.y + 300 }, { x: goal.x, y: goal.y + 300 }, goal];
  await app.device.gesture([path.map(({ x, y }) => [x, y])], { holdMs: 1000, expect: "Dropped!" });
});

test("a box looks different once it is checked", async ({ app }, info) => {
  const box = (await open(app, Controls)).boxes.first();
  // A real suite keeps its references in its repository.
  const reference = info.outputPath("off.png");
  await box.screenshot({ out: reference });
  await expect(box).toHaveScreenshot(reference);
  await box.check();
  await expect(box).not.toHaveScreenshot(reference);
});
