"""Page objects for ApiDemos, the app that Appium's own tests drive."""

import datetime
from typing import ClassVar

from android_ctl import Locator, expect
from android_ctl.pytest_plugin import App


class Page:
    activity: ClassVar[str]

    def __init__(self, app: App) -> None:
        self.find = app.find
        app.device.start_activity(component=f"{app.package}/{self.activity}")


class Menu:
    def __init__(self, app: App) -> None:
        self.find = app.find
        self.entries = app.find(id="text1")

    def open(self, *path: str) -> None:
        for name in path:
            entry = self.find(id="text1", text=name)
            entry.scroll_into_view()
            entry.tap()


class Controls(Page):
    activity = ".view.Controls1"

    @property
    def field(self) -> Locator:
        return self.find(id="edit")

    @property
    def boxes(self) -> Locator:
        return self.find(role="checkbox")

    def radio(self, number: int) -> Locator:
        return self.find(f"RadioButton {number}")


class Planets(Page):
    activity = ".view.Spinner1"

    @property
    def planet(self) -> Locator:
        return self.find(id="spinner2")


class SeekBar(Page):
    activity = ".view.SeekBar1"

    @property
    def slider(self) -> Locator:
        return self.find(role="slider")

    @property
    def progress(self) -> Locator:
        return self.find(id="progress")


class Ratings(Page):
    activity = ".view.RatingBar1"

    @property
    def summary(self) -> Locator:
        return self.find(id="rating")

    def rate(self, stars: float) -> None:
        # Its range counts half stars.
        self.find(id="ratingbar2").set_value(int(stars * 2))


class Dates(Page):
    activity = ".view.DateWidgets1"

    @property
    def shown(self) -> Locator:
        return self.find(id="dateDisplay")

    def _pick(self, button: str, picker: Locator, value: str | int | datetime.date | datetime.time) -> None:
        self.find(button).tap(expect=picker)
        picker.set_value(value)
        self.find("OK").tap(expect=self.shown)

    def pick_date(self, date: datetime.date) -> None:
        self._pick("change the date", self.find(class_name="DatePicker"), date)

    def pick_time(self, time: datetime.time, *, on_wheels: bool = False) -> None:
        self._pick(f"change the time{' (spinner)' * on_wheels}", self.find(class_name="TimePicker"), time)

    def pick_minute(self, minute: int) -> None:
        self._pick("change the time (spinner)", self.find(class_name="NumberPicker").nth(1), minute)


class Cheeses(Page):
    activity = ".view.List1"

    def cheese(self, name: str) -> Locator:
        return self.find(text=name)


class Names(Page):
    activity = ".view.ExpandableList1"

    @property
    def rows(self) -> Locator:
        return self.find(class_name="ExpandableListView").child(class_name="TextView")


class Tabs(Page):
    activity = ".view.Tabs5"

    def choose(self, number: int) -> None:
        tab = self.find(f"Tab {number}")
        tab.scroll_into_view()
        tab.tap()
        expect(tab).to_be_selected()


class Dialogs(Page):
    activity = ".app.AlertDialogSamples"

    @property
    def message(self) -> Locator:
        return self.find(id="message")

    def choose_from_the_list(self, command: str) -> None:
        self.find("List dialog").tap(expect=command)
        self.find(command).tap()


class Dots(Page):
    activity = ".view.DragAndDropDemo"

    def dot(self, number: int) -> Locator:
        return self.find(id=f"drag_dot_{number}")
