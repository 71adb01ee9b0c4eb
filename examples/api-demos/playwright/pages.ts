// Page objects for ApiDemos, the app that Appium's own tests drive.

import type { Locator } from "android-ctl";
import { type App, expect } from "android-ctl/playwright";

class Page {
  protected readonly app: App;

  constructor(app: App) {
    this.app = app;
  }
}

/** Starts a page's activity. */
export async function open<T>(app: App, page: { activity: string; new (app: App): T }): Promise<T> {
  await app.device.startActivity({ component: `${app.package}/${page.activity}` });
  return new page(app);
}

export class Menu extends Page {
  readonly entries = this.app.find({ id: "text1" });

  async open(name: string): Promise<void> {
    const entry = this.entries.filter({ text: name });
    await entry.scrollIntoView();
    await entry.tap();
  }
}

export class Controls extends Page {
  static activity = ".view.Controls1";
  readonly field = this.app.find({ id: "edit" });
  readonly boxes = this.app.find({ role: "checkbox" });

  radio(number: number): Locator {
    return this.app.find(`RadioButton ${number}`);
  }
}

export class Planets extends Page {
  static activity = ".view.Spinner1";
  readonly planet = this.app.find({ id: "spinner2" });
}

export class SeekBar extends Page {
  static activity = ".view.SeekBar1";
  readonly slider = this.app.find({ role: "slider" });
  readonly progress = this.app.find({ id: "progress" });
}

export class Ratings extends Page {
  static activity = ".view.RatingBar1";
  readonly summary = this.app.find({ id: "rating" });

  async rate(stars: number): Promise<void> {
    // Its range counts half stars.
    await this.app.find({ id: "ratingbar2" }).setValue(stars * 2);
  }
}

export class Dates extends Page {
  static activity = ".view.DateWidgets1";
  readonly shown = this.app.find({ id: "dateDisplay" });

  async #pick(button: string, picker: Locator, value: string | number): Promise<void> {
    await this.app.find(button).tap({ expect: picker });
    await picker.setValue(value);
    await this.app.find("OK").tap({ expect: this.shown });
  }

  pickDate(date: string): Promise<void> {
    return this.#pick("change the date", this.app.find({ className: "DatePicker" }), date);
  }

  pickTime(time: string, { onWheels = false } = {}): Promise<void> {
    const button = onWheels ? "change the time (spinner)" : "change the time";
    return this.#pick(button, this.app.find({ className: "TimePicker" }), time);
  }

  pickMinute(minute: number): Promise<void> {
    return this.#pick("change the time (spinner)", this.app.find({ className: "NumberPicker" }).nth(1), minute);
  }
}

export class Cheeses extends Page {
  static activity = ".view.List1";

  cheese(name: string): Locator {
    return this.app.find({ text: name });
  }
}

export class Names extends Page {
  static activity = ".view.ExpandableList1";
  readonly rows = this.app.find({ className: "ExpandableListView" }).child({ className: "TextView" });
}

export class Tabs extends Page {
  static activity = ".view.Tabs5";

  async choose(number: number): Promise<void> {
    const tab = this.app.find(`Tab ${number}`);
    await tab.scrollIntoView();
    await tab.tap();
    await expect(tab).toBeSelected();
  }
}

export class Dialogs extends Page {
  static activity = ".app.AlertDialogSamples";
  readonly message = this.app.find({ id: "message" });

  async chooseFromTheList(command: string): Promise<void> {
    await this.app.find("List dialog").tap({ expect: command });
    await this.app.find(command).tap();
  }
}

export class Dots extends Page {
  static activity = ".view.DragAndDropDemo";

  dot(number: number): Locator {
    return this.app.find({ id: `drag_dot_${number}` });
  }
}
