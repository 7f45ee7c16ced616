"""Lists, search, selection, and correcting by click and key."""

import pytest
from PySide6.QtCore import Qt

from hamwise_desktop.window.mail.details import DetailsDialog
from tests.support.stores import good, spam


@pytest.fixture
def house(new_household):
    house = new_household()
    house.settle_in()
    return house


def mail(subject, body="garden meeting minutes", sender="Ann <ann@village.example>"):
    return f"From: {sender}\r\nSubject: {subject}\r\n\r\n{body}\r\n".encode()


def arrive(house, *raws):
    for raw in raws:
        house.user.deliver(raw)
    house.sync()


def test_the_newest_message_is_explained_at_once(house, open_window):
    arrive(house, mail("Choir rehearsal"))
    app = open_window(house.home)

    view = app.window.screens["inbox"].reader.view
    assert app.window.windowTitle() == "Hamwise"
    assert view.text.toPlainText().startswith("Choir rehearsal")
    assert view.verdict.text() == "Good"
    assert app.window.sidebar.items["inbox"].count == 31


def test_spam_that_arrives_is_moved_and_listed(house, open_window):
    app = open_window(house.home)
    app.go("moved")
    assert "Nothing moved yet" in app.text()

    house.user.deliver(raw := spam())

    app.until(lambda: "Moved to Junk by Hamwise" in app.text())
    assert house.where(raw) == ["junk"]
    assert app.window.sidebar.items["moved"].count == 1


def test_not_spam_brings_a_message_back_teaches_and_can_be_undone(house, open_window):
    arrive(house, raw := spam())
    app = open_window(house.home)
    app.go("moved")

    app.click("Not spam")
    assert app.toast.startswith("Marked as not spam. Its chance of spam was ")
    app.until(lambda: house.where(raw) == ["inbox"])
    assert house.taught(raw) == "good"
    assert app.subjects("moved") == []

    app.click("Undo")
    app.until(lambda: house.where(raw) == ["junk"])
    assert house.taught(raw) is None


def test_keys_correct_one_message_after_another_and_undo(house, open_window):
    arrive(house, third := good(), second := good(), first := good())
    app = open_window(house.home)

    app.press("S")
    app.press("J")
    app.press("S")
    app.until(lambda: [house.where(raw) for raw in (first, second, third)] == [["junk"], ["inbox"], ["junk"]])

    app.press("Z")
    app.until(lambda: house.where(third) == ["inbox"])
    assert house.taught(first) == "spam"


def test_typing_in_the_search_field_is_no_shortcut(house, open_window, qtbot):
    arrive(house, mail("Zanzibar NEWS"), mail("Привет из Москвы"))
    app = open_window(house.home)
    screen = app.window.screens["inbox"]

    app.press("/")
    qtbot.keyClicks(screen.search, "news zanz")
    app.until(lambda: app.subjects("inbox") == ["Zanzibar NEWS"])
    assert house.engine.log() == []

    screen.search.setText("привет")
    app.until(lambda: app.subjects("inbox") == ["Привет из Москвы"])
    screen.search.setText("nothing like it")
    app.until(lambda: "No matches" in app.text())
    app.press("Esc")
    app.until(lambda: len(app.subjects("inbox")) == 32)


def test_sorting_keeps_the_selection(house, open_window):
    arrive(house, mail("Aardvark"), mail("Zebra"))
    app = open_window(house.home)
    screen = app.select("inbox", "Zebra")

    next(action for action in screen.sort.menu().actions() if action.text() == "By subject").trigger()

    subjects = app.subjects("inbox")
    assert (subjects[0], subjects[-1]) == ("Aardvark", "Zebra")
    assert screen.list.selected() == screen.list.ids[-1:]


def test_new_mail_does_not_take_the_selection(house, open_window):
    arrive(house, mail("Being read"))
    app = open_window(house.home)

    house.user.deliver(mail("Just in"))

    app.until(lambda: app.subjects("inbox")[0] == "Just in")
    assert app.window.screens["inbox"].reader.opened.row.subject == "Being read"
    assert app.window.screens["inbox"].list.current == 1


def test_a_few_messages_are_corrected_together_and_many_only_after_asking(house, open_window):
    app = open_window(house.home)

    app.press("Ctrl+A")
    assert "30 messages selected" in app.text()
    app.press("S")
    assert "Mark 30 messages as spam?" in app.text(app.dialog)
    app.press("Return")  # the default is to decline
    assert house.engine.log() == []

    app.press("Home")
    app.press("Shift+Down")
    app.press("S")
    assert app.toast == "Marked 2 messages as spam."
    app.until(lambda: len(house.user.messages("Junk")) == 32)


def test_lookalikes_are_offered_and_only_ticked_ones_follow(house, open_window):
    body = (
        "The garden club picnic is on Thursday by the library, so bring a bicycle and the choir rota along. "
        * 2
    )
    copies = [mail("Picnic on Thursday", f"{body} Ticket {n}", f"club{n}@village.example") for n in range(3)]
    arrive(house, *copies)
    app = open_window(house.home)

    app.press("S")
    app.click("2 lookalikes…")
    app.dialog.choices.item(0).setCheckState(Qt.CheckState.Unchecked)
    app.click("Mark as spam")

    app.until(lambda: [house.where(raw) for raw in copies] == [["junk"], ["inbox"], ["junk"]])


def test_spam_that_was_left_alone_says_why(house, open_window):
    house.user.deliver(spam(), flags=["\\Seen"])
    house.sync()

    assert "Left in your Inbox. You have read, starred or answered it." in open_window(house.home).text()


def test_doubted_mail_in_the_inbox_says_why_it_is_asked_about(house, open_window):
    arrive(house, raw := good())
    house.engine.state.messages.update(house.record(raw).id, disputed=True)
    app = open_window(house.home)

    assert "it looks like your spam" in app.text(app.go("unsure"))


def test_moved_mail_that_is_now_unsure_says_so(house, open_window):
    arrive(house, raw := spam())
    house.engine.state.messages.update(house.record(raw).id, label="unsure", score=1.0)
    app = open_window(house.home)

    assert "no longer sure" in app.text(app.go("moved"))


def test_an_unreadable_message_shows_its_reason(house, open_window):
    arrive(house, b"")
    app = open_window(house.home)

    (problem,) = house.engine.db.execute("SELECT problem FROM messages WHERE problem != ''").fetchone()
    assert "This message cannot be shown" in app.text()
    assert problem in app.text()


def test_a_word_leads_to_the_mail_that_taught_it_where_a_label_can_be_fixed(house, open_window):
    house.engine.teach(mistake := mail("Marmalade recipe", "Seville marmalade needs patience"), spam=True)
    arrive(house, mail("More marmalade"))
    app = open_window(house.home)

    app.window.screens["inbox"].reader.view.word_chosen.emit("marmalade")
    app.settle()
    assert "1 spam and 0 good" in app.text(app.dialog)
    app.click("Mark as not spam")
    assert house.taught(mistake) == "good"
    assert "0 spam and 1 good" in app.text(app.dialog)

    app.click("Forget…")
    app.click("Forget")
    assert house.taught(mistake) is None
    assert "None of your mail has taught this word" in app.text(app.dialog)


def test_details_show_weights_route_and_headers(house, open_window):
    received = b"Received: from out.village.example by mx.example.org; Mon, 4 Jan 2027 10:00:00 +0000\r\n"
    arrive(house, received + mail("Rota"))
    app = open_window(house.home)

    app.press("I")
    assert isinstance(app.dialog, DetailsDialog)
    assert "log-odds" in app.dialog.text.toPlainText()
    app.click("Route")
    assert "out.village.example" in app.dialog.text.toPlainText()
    app.click("Headers")
    assert "Subject: Rota" in app.dialog.text.toPlainText()


def test_a_sender_can_be_blocked_from_the_list(house, open_window):
    from PySide6.QtCore import QPoint
    from PySide6.QtWidgets import QMenu

    arrive(house, mail("Rota"))
    app = open_window(house.home)

    app.window.screens["inbox"].list.customContextMenuRequested.emit(QPoint(20, 20))
    (menu,) = app.shown(QMenu)
    next(action for action in menu.actions() if "block" in action.text()).trigger()
    menu.close()
    app.settle()

    assert house.home.settings().block == ("ann@village.example",)


def test_activity_tells_who_moved_what_and_undoes_one_action_or_a_day(house, open_window):
    arrive(house, filtered := spam(), kept := good())
    arrive(house, also_filtered := spam())
    app = open_window(house.home)
    app.press("S")
    app.until(lambda: house.where(kept) == ["junk"])
    app.window.toast.hide()

    screen = app.go("activity")
    app.until(lambda: screen.list.lines.line(1).text == "You: marked as spam, moved to Junk")
    assert screen.list.lines.line(0).title == "Today"
    screen.list.choose(2)
    app.settle()
    assert "Moved to Junk by Hamwise at" in app.text()

    app.click("Undo", screen)
    app.until(lambda: house.where(also_filtered) == ["inbox"])
    assert house.where(filtered) == house.where(kept) == ["junk"]

    app.click("Undo this day…")
    app.click("Undo the day")
    app.until(lambda: house.where(filtered) == house.where(kept) == ["inbox"])
    assert house.taught(kept) != "spam"
