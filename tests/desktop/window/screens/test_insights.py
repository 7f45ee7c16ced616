"""The charts, and what all the pages owe to keyboard and screen reader."""

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

from hamwise_desktop.window.screens.insights.clouds import Clouds


def test_with_no_mail_it_says_what_to_do(fresh):
    fresh.go("insights")
    assert "Nothing to show yet" in fresh.text()
    fresh.click("Add an account", fresh.window.screens["insights"])
    assert "Welcome to Hamwise" in fresh.text()


def test_the_demo_fills_every_chart_and_follows_a_correction(demo):
    insights = demo.go("insights")
    listed = len(demo.subjects("inbox")) + len(demo.subjects("junk"))
    assert sum(map(sum, insights.over_time.bars)) == listed
    assert any(map(any, insights.scores.bars))
    assert "100%" in demo.text(demo.go("insights"))
    demo.until(lambda: not any(card.cloud.picture.isNull() for card in insights.words), 120)
    for card in insights.words:
        picture = card.cloud.picture
        assert any(picture.pixelColor(x, y).alpha() for x in range(0, 900, 7) for y in range(0, 520, 7))

    demo.select("moved", "")
    demo.press("N")
    assert "100%" not in demo.text(demo.go("insights"))

    demo.click("6 months")
    assert len(insights.over_time.bars) == 26
    assert insights.over_time.accessibleDescription().startswith("Week from")
    word = demo.shown(QAbstractButton, insights.words[0])[0]
    word.click()
    demo.settle()
    assert word.accessibleName() in demo.dialog.accessibleName()
    assert demo.dialog.found


@pytest.mark.parametrize("name", ["add_account", "check", "insights", "settings"])
def test_every_control_has_a_name_and_the_words_are_plain(new_household, open_window, monkeypatch, name):
    monkeypatch.setattr(Clouds, "draw", lambda *_: None)
    household = new_household()
    household.settle_in()
    driver = open_window(household.home)
    screen = driver.go(name)
    controls = [one for one in driver.shown(QWidget, screen) if one.focusPolicy() & Qt.FocusPolicy.TabFocus]
    assert controls
    assert [one for one in controls if not (one.accessibleName() or one.focusProxy())] == []
    assert not re.search(r"(?i)\b(ham|tokens?|log-odds)\b", driver.text(screen))


def test_start_up_imports_no_page_and_no_page_imports_the_plotting_library():
    code = """if True:
        import sys, hamwise_desktop.window.app
        assert not [name for name in sys.modules if name.endswith((".insights", ".setup", ".check"))]
        from hamwise_desktop.window.screens.insights import page
        from hamwise_desktop.window.screens.setup import screen
        assert not {"matplotlib", "wordcloud", "imapclient", "requests"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], check=True)
