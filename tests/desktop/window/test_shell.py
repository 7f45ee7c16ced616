"""Accounts' states, the questions that need the user, the tray, and the keyboard."""

import re
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QWidget

from hamwise_desktop.window.shell.tray import Tray
from hamwise_plugin.home import Home
from hamwise_plugin.review.followups import WEEK
from hamwise_plugin.settings import Settings
from tests.support.stores import good, spam


@pytest.fixture
def house(new_household):
    house = new_household()
    house.settle_in()
    return house


def state(app):
    return [account.state.text() for account in app.window.sidebar.accounts.values()]


def test_pause_from_the_tray_holds_spam_until_resumed(house, open_window):
    app = open_window(house.home)
    tray = Tray(app.window)
    app.until(lambda: "me@example.org: Watching" in tray.toolTip())

    next(action for action in tray.menu.actions() if action.text() == "Pause filtering").trigger()
    app.until(lambda: state(app) == ["Paused"])
    house.user.deliver(raw := spam())
    app.until(lambda: len(app.subjects("inbox")) == 31)
    assert house.where(raw) == ["inbox"]

    app.click("Resume")
    app.until(lambda: house.where(raw) == ["junk"])


def test_a_missing_password_is_asked_for_once_and_a_wrong_one_is_explained(mail_user, open_window, qtbot):
    home = Home.default()
    home.save_settings(Settings((mail_user.account(password_command=""),)))
    app = open_window(home)
    app.until(lambda: state(app) == ["Needs sign-in"])

    with qtbot.assertNotEmitted(app.window.notices.raised):
        app.press("F5")
        app.click("Sign in…")
        qtbot.keyClicks(app.dialog.password.edit, "wrong")
        app.press("Return")
    assert "refused" in app.text(app.dialog)

    app.dialog.password.edit.setText(mail_user.password)
    app.click("Sign in")
    app.until(lambda: state(app) == ["Watching"])
    assert app.dialog is None
    assert not app.window.notices.isVisible()


def test_being_offline_is_shown_but_is_no_notification(mail_user, new_proxy, open_window, qtbot):
    proxy = new_proxy(mail_user)
    proxy.offline = True
    home = Home.default()
    home.save_settings(Settings((mail_user.account(port=proxy.port),)))
    app = open_window(home)

    app.until(lambda: state(app) == ["Offline"])
    assert [notice.notify for notice in app.window.notices.shown] == [False]
    proxy.offline = False
    app.click("Try again")
    app.until(lambda: state(app) == ["Watching"])


@pytest.mark.parametrize(("answer", "place"), [("Let it move", "junk"), ("Keep in Inbox", "inbox")])
def test_the_brake_asks_and_is_obeyed(house, open_window, qtbot, answer, place):
    house.user.deliver(b"From: me@example.org\r\nTo: pat@village.example\r\nSubject: Hi\r\n\r\nHi", "Sent")
    house.sync()
    app = open_window(house.home)
    app.until(lambda: state(app) == ["Watching"])
    house.engine.pause(True)  # so that one pass meets them all
    raws = [spam(sender="pat@village.example") for _ in range(6)]
    house.user.load(raws)
    app.until(lambda: len(app.subjects("inbox")) == 36)
    house.engine.pause(False)

    app.until(lambda: state(app) == ["Stopped to ask you"])
    assert all(house.where(raw) == ["inbox"] for raw in raws)
    app.click(answer)

    app.until(lambda: state(app) == ["Watching"])
    app.until(lambda: all(house.where(raw) == [place] for raw in raws))


def test_a_held_account_starts_moving_when_told(house, open_window):
    house.engine.hold(house.user.address, True)
    house.user.deliver(raw := spam())
    app = open_window(house.home)
    app.until(lambda: state(app) == ["Only flagging"] and len(app.subjects("inbox")) == 31)

    app.click("Start moving spam")

    app.until(lambda: house.where(raw) == ["junk"])


def test_the_weekly_reminder_points_to_unseen_doubtful_mail(house, open_window, qtbot):
    house.home.update_settings(lambda settings: replace(settings, reminded_at=int(time.time())))
    house.user.deliver(good(), "Junk")
    house.sync()
    house.engine.db.execute("UPDATE messages SET arrived_at = arrived_at - ?", (WEEK,))
    app = open_window(house.home)
    assert app.window.sidebar.items["rescue"].count == 1
    assert app.window.notices.shown == []

    def a_week_passes():
        app.session.change_settings(
            lambda settings: replace(settings, reminded_at=settings.reminded_at - WEEK)
        )
        app.settle()
        app.session.refresh()
        app.settle()

    with qtbot.waitSignal(app.window.notices.raised) as raised:
        a_week_passes()
    assert raised.args[0].startswith("1 message in Junk might not be spam.")
    app.click("Have a look")
    assert app.window.screens["rescue"].isVisible()

    a_week_passes()
    assert app.window.notices.shown == []  # it has been seen now


def test_settings_that_cannot_be_read_are_reported_until_they_can(house, open_window):
    app = open_window(house.home)
    sound = house.home.settings_path.read_bytes()

    house.home.settings_path.write_text("{")
    app.session.refresh()
    app.until(lambda: "settings.json" in app.text(app.window.notices))

    house.home.settings_path.write_bytes(sound)
    app.click("Try again")
    app.until(lambda: not app.window.notices.isVisible())


@pytest.mark.parametrize("database", ["state_path", "model_path"])
def test_a_damaged_database_is_set_aside_and_filtering_goes_on(house, open_window, database):
    house.engine.close()
    getattr(house.home, database).write_bytes(b"not a database" * 1000)

    app = open_window(house.home)

    app.until(lambda: "damaged" in " ".join(app.session.repairs) and state(app) == ["Watching"])
    app.click("OK")
    app.until(lambda: not app.window.notices.isVisible())
    house.user.deliver(good())
    app.until(lambda: len(app.subjects("inbox")) == 31)


@pytest.mark.parametrize("tray", [True, False])
def test_closing_quits_unless_there_is_a_tray_to_come_back_from(house, open_window, tray):
    app = open_window(house.home)
    app.window.stays_in_tray = lambda: tray
    quits = []
    app.window.finished.connect(lambda: quits.append(True))

    app.window.close()

    assert bool(quits) != tray


def test_every_screen_is_reached_by_key_has_named_controls_and_speaks_plainly(demo):
    for number, name in enumerate(demo.window.sidebar.items, 1):
        demo.press(f"Ctrl+{number}")
        assert demo.window.screens[name].isVisible()
        for widget in demo.shown(QWidget):
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                text = widget.text() if isinstance(widget, QAbstractButton) else ""
                inner = isinstance(widget, QLineEdit) and widget.parent().accessibleName()
                assert widget.accessibleName() or text or inner, (name, widget)
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in demo.shown(QLabel))
        assert not re.search(r"\b(ham|tokens?|log-odds)\b", demo.text(), re.IGNORECASE)


def test_tab_visits_the_controls_in_reading_order(demo):
    demo.window.toast.hide()
    demo.press("/")
    visited = []
    for _ in range(7):
        visited.append(demo.window.focusWidget().accessibleName())
        demo.press("Tab")

    assert visited == ["Search", "Sort", "Messages", "Not spam", "Spam", "Details", "Message"]


def test_a_toast_stays_in_front_of_the_next_screen(demo):
    demo.session.say("Still here")
    demo.go("check")

    label = demo.window.toast.label
    assert demo.window.childAt(label.mapTo(demo.window, label.rect().center())) is label


def test_rows_are_spoken_and_markup_in_them_stays_text(house, open_window):
    house.user.deliver(
        b'From: "<i>Ann</i>" <ann@village.example>\r\nSubject: <b>Rota</b>\r\n\r\ngarden choir rota'
    )
    house.sync()
    lines = open_window(house.home).window.screens["inbox"].list.lines

    assert (
        lines.index(0, 0)
        .data(Qt.ItemDataRole.AccessibleTextRole)
        .startswith("Good, <i>Ann</i>, <b>Rota</b>, ")
    )
    assert lines.index(0, 0).data(Qt.ItemDataRole.ToolTipRole) is None


def test_a_notification_comes_only_while_the_window_is_out_of_sight_and_is_no_markup(house, open_window):
    app = open_window(house.home)
    tray, told = Tray(app.window), []
    tray.showMessage = lambda title, text, icon: told.append(text)

    app.session.fail("Seen in the window")
    app.session.fail("")
    app.window.hide()
    app.until(lambda: not app.window.isActiveWindow())
    app.session.fail("The server said <b>no</b>")
    app.session.fail("The server said <b>no</b> again")

    assert told == ["The server said ‹b›no‹/b›"]
