"""pytest --android-app io.appium.android.apis"""

import datetime
import re
from pathlib import Path
from xml.etree import ElementTree

from pages import Cheeses, Controls, Dates, Dialogs, Dots, Menu, Names, Planets, Ratings, SeekBar, Tabs

from android_ctl import expect
from android_ctl.pytest_plugin import App


def test_the_menu_leads_to_a_demo(app: App) -> None:
    menu = Menu(app)
    menu.open("Views", "Date Widgets")
    expect(menu.entries).to_have_text(["1. dialog", "2. inline"], ignore_case=True)


def test_the_menu_is_filtered(app: App) -> None:
    entries = Menu(app).entries
    expect(entries.filter(has_text="access").filter(has_not_text="'")).to_have_text(["Accessibility"])
    expect(app.find("NFC").or_("OS")).to_have_count(2)


def test_a_field_takes_any_text(app: App) -> None:
    field = Controls(app).field
    field.fill("Grüße, 世界")
    expect(field).to_have_text("Grüße, 世界")


def test_every_box_is_checked_and_one_unchecked(app: App) -> None:
    boxes = Controls(app).boxes
    for box in boxes:
        box.check()
    boxes.first.uncheck()
    expect(boxes.filter(checked=False)).to_have_text(["Checkbox 1"])


def test_one_radio_button_excludes_the_other(app: App) -> None:
    controls = Controls(app)
    controls.radio(1).check()
    controls.radio(2).check()
    expect(controls.radio(1)).not_.to_be_checked()
    assert controls.radio(2).parent().read_view().data.child_count == 2


def test_the_hierarchy_is_what_an_xpath_searches(app: App) -> None:
    boxes = Controls(app).boxes
    nodes = ElementTree.fromstring(boxes.first.parent().hierarchy().data.xml).iterfind(".//node[@resource-id]")
    assert f"{app.package}:id/check2" in [node.get("resource-id") for node in nodes]
    expect(app.find(xpath=f"//node[@resource-id='{app.package}:id/check2']")).to_have_text("Checkbox 2")


def test_a_spinner_is_set(app: App) -> None:
    planet = Planets(app).planet
    planet.set_value("Pluto")
    expect(planet).to_contain_text("Pluto")


def test_a_slider_is_set(app: App) -> None:
    page = SeekBar(app)
    page.slider.set_value(37)
    expect(page.progress).to_have_text("37 from touch=true")


def test_a_slider_is_tapped_at_its_start(app: App) -> None:
    page = SeekBar(app)
    page.slider.tap_at(1, page.slider.read_view().data.height // 2)
    expect(page.progress).to_have_text("0 from touch=true")


def test_a_rating_is_given(app: App) -> None:
    page = Ratings(app)
    page.rate(3.5)
    expect(page.summary).to_have_text("Rating: 3.5/5")


def test_a_date_is_picked(app: App) -> None:
    page = Dates(app)
    page.pick_date(datetime.date(2020, 2, 29))
    expect(page.shown).to_have_text(re.compile("^2-29-2020 "))


def test_a_time_is_picked_on_a_dial(app: App) -> None:
    page = Dates(app)
    page.pick_time(datetime.time(19, 43))
    expect(page.shown).to_contain_text(" 19:43")


def test_a_time_is_picked_on_wheels(app: App) -> None:
    page = Dates(app)
    page.pick_time(datetime.time(12, 25), on_wheels=True)
    expect(page.shown).to_contain_text(" 12:25")


def test_a_number_is_picked(app: App) -> None:
    page = Dates(app)
    page.pick_minute(31)
    expect(page.shown).to_contain_text(":31")


def test_a_list_is_searched_down_and_up_again(app: App) -> None:
    page = Cheeses(app)
    page.cheese("Baladi").scroll_into_view()
    assert not page.cheese("Acorn").exists()
    page.cheese("Acorn").scroll_into_view("up")
    assert page.cheese("Acorn").center().y < page.cheese("Adelost").center().y


def test_a_group_expands(app: App) -> None:
    rows = Names(app).rows
    rows.filter(has_text="Fish").tap()
    expect(rows).to_have_text(["People Names", "Dog Names", "Cat Names", "Fish Names", "Goldy", "Bubbles"])


def test_a_tab_beyond_the_edge_is_chosen(app: App) -> None:
    Tabs(app).choose(9)
    expect(app.find("Content for tab with tag Tab 9")).to_be_visible()


def test_a_dialog_tells_what_was_chosen(app: App) -> None:
    page = Dialogs(app)
    page.choose_from_the_list("Command two")
    assert page.message.exists(timeout=5)
    expect(page.message).to_have_text("You selected: 1 , Command two")


def test_a_dot_is_carried_along_a_path(app: App) -> None:
    page = Dots(app)
    start, goal = page.dot(1).center(), page.dot(2).center()
    app.device.gesture(
        [[start, (start.x, start.y + 300), (goal.x, goal.y + 300), goal]], hold_ms=1000, expect="Dropped!"
    )


def test_a_box_looks_different_once_it_is_checked(app: App, tmp_path: Path) -> None:
    box = Controls(app).boxes.first
    # A real suite keeps its references in its repository.
    box.screenshot(out=tmp_path / "off.png")
    expect(box).to_have_screenshot(tmp_path / "off.png")
    box.check()
    expect(box).not_.to_have_screenshot(tmp_path / "off.png")
