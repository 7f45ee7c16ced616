"""Checking a message and teaching from saved mail, with no account."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from hamwise_plugin import saved_mail
from tests.support.command import write_mbox
from tests.support.stores import MaildirUser, good, spam


@pytest.fixture
def screen(fresh):
    return fresh.go("check")


def drop(driver, screen, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    either = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    event = QDropEvent(QPointF(), either, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    screen.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction
    driver.settle()


def taught(driver):
    with driver.session.home.open_filter() as spam_filter:
        return tuple(spam_filter.counts()[:2])


def test_pasted_text_is_explained_taught_and_untaught_by_keyboard(fresh, screen):
    QGuiApplication.clipboard().setText("Subject: <img src=x> prize\n\nClaim your jackpot now")
    fresh.press("Ctrl+V")
    fresh.press("Ctrl+Return")
    assert "<img src=x> prize" in screen.result.why.text.toPlainText()
    assert taught(fresh) == (0, 0)

    fresh.press("N")
    assert screen.result.why.verdict.text() == "Good"
    assert "Marked as not spam" in fresh.toast
    assert taught(fresh) == (1, 0)
    fresh.click("Undo")
    assert taught(fresh) == (0, 0)
    fresh.press("Esc")
    assert screen.box.hasFocus()


def test_a_very_long_paste_is_checked_without_being_laid_out(fresh, screen):
    QGuiApplication.clipboard().setText("word " * 100_000)
    fresh.press("Ctrl+V")
    assert screen.result.isVisible()
    assert screen.box.toPlainText() == ""


def test_a_dropped_or_opened_file_is_explained(fresh, screen, tmp_path, pick):
    for name in ("dropped", "opened"):
        (tmp_path / f"{name}.eml").write_text(f"Subject: {name}\n\nHello")
    drop(fresh, screen, tmp_path / "dropped.eml")
    assert screen.result.checked.message.subject == "dropped"
    fresh.click("Check another")
    fresh.click("Open a file…")
    pick(fresh, tmp_path / "opened.eml")
    fresh.until(lambda: screen.result.checked.message.subject == "opened")
    fresh.click("Details")
    assert fresh.dialog.accessibleName() == "Details"


def test_what_is_not_mail_is_refused_with_the_reason(fresh, screen, tmp_path):
    fresh.click("Check")
    assert "Paste a message first" in fresh.text()
    (tmp_path / "mail.zip").write_bytes(b"PK\x03\x04" + bytes(100))
    (tmp_path / "empty").mkdir()
    for name, reason in (("mail.zip", "Unpack it"), ("empty", "no mail in"), ("gone", "no file or folder")):
        drop(fresh, screen, tmp_path / name)
        assert reason in fresh.text()


def test_an_mbox_is_taught_in_steps_and_only_once(fresh, screen, tmp_path, pick, monkeypatch):
    monkeypatch.setattr(saved_mail, "_STEP", 4)
    write_mbox(tmp_path / "old.mbox", [spam() for _ in range(10)])
    for outcome in ("Learned 10 messages as spam", "already knew 10"):
        fresh.click("Choose an mbox…")
        pick(fresh, tmp_path / "old.mbox")
        fresh.click("Spam")
        assert outcome in fresh.text()
    assert taught(fresh) == (0, 10)


def test_teaching_can_be_stopped(fresh, screen, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_mail, "_STEP", 2)
    write_mbox(tmp_path / "old.mbox", [good() for _ in range(20)])
    drop(fresh, screen, tmp_path / "old.mbox")
    fresh.button("Good mail").click()
    fresh.button("Stop").click()
    fresh.settle()
    assert "Stopped. Learned 2 messages" in fresh.text()
    assert taught(fresh) == (2, 0)


def test_erasing_stops_the_teaching_and_clears_what_was_pasted(fresh, screen, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_mail, "_STEP", 2)
    write_mbox(tmp_path / "old.mbox", [good() for _ in range(20)])
    screen.box.setPlainText("Something private")
    drop(fresh, screen, tmp_path / "old.mbox")
    fresh.button("Good mail").click()  # these clicks run no event loop, so the teaching cannot finish first
    fresh.session.go("settings")
    fresh.button("Erase everything…").click()
    fresh.button("Erase everything").click()

    fresh.until(lambda: "Everything is erased" in fresh.toast)
    assert fresh.go("check").box.toPlainText() == ""
    assert taught(fresh) == (0, 0)


def test_a_whole_maildir_never_teaches_its_junk_as_good_or_the_rest_as_spam(fresh, screen, tmp_path):
    user = MaildirUser(tmp_path / "mail")
    user.load([good(), good(), good(), b"\0\0\0"])
    user.load([spam(), spam()], "Junk")
    drop(fresh, screen, user.root)
    assert "2 are in a Junk folder" in fresh.text(fresh.dialog)
    fresh.click("Good mail")
    assert "Passed over 1" in fresh.text()
    assert taught(fresh) == (3, 0)
    drop(fresh, screen, user.root)
    fresh.click("Spam")
    assert taught(fresh) == (3, 2)


def test_a_gmail_export_is_split_by_its_spam_and_trash_labels(fresh, screen, tmp_path):
    labels = [
        b"Inbox,Opened",
        b"Archived,Spam reports",
        b"Spam,Unread",
        b"Category Promotions,\r\n Spam",
        b"Trash",
    ]
    mail = [b"X-GM-THRID: 17\r\nX-Gmail-Labels: " + one + b"\r\n" + good() for one in labels]
    write_mbox(tmp_path / "All mail.mbox", mail)
    drop(fresh, screen, tmp_path / "All mail.mbox")
    assert "leaves out the 1 in Trash" in fresh.text(fresh.dialog)
    fresh.click("Good mail")
    assert taught(fresh) == (2, 0)
