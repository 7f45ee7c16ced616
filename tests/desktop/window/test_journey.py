"""One person's first hour, from an empty window, against a real IMAP server."""

from PySide6.QtWidgets import QLineEdit

from hamwise_plugin.home import Home
from tests.support.stores import good, spam


def test_add_an_account_watch_spam_move_see_why_correct_it_and_come_back(mail_user, open_window, qtbot):
    user, home = mail_user, Home.default()
    user.load([good() for _ in range(60)], age_days=3)
    user.load([spam() for _ in range(60)], user.junk, age_days=3)
    app = open_window(home)

    def fill(name, text):
        (field,) = [field for field in app.shown(QLineEdit) if field.accessibleName() == name]
        field.selectAll()
        qtbot.keyClicks(field, str(text))

    def counts():
        return user.count(), user.count(user.junk)

    account = user.account()
    fill("Email address", user.address)
    app.click("Enter the server myself")
    fill("IMAP server", account.host)
    fill("Port", account.port)
    fill("Certificate file", account.ca_file)
    fill("Password", user.password)
    app.click("Sign in")
    app.click("Go to Inbox")
    assert counts() == (60, 60)
    assert len(app.subjects("inbox")) == 60

    user.deliver(good())
    user.deliver(wanted := spam())
    app.until(lambda: counts() == (61, 61))
    view = app.select("moved", "").reader.view
    assert view.verdict.text() == "Spam"
    words = [step.word for step in view.chart.steps if step.word and step.end > step.start]
    assert words
    assert all(word.encode() in wanted for word in words)

    app.press("N")
    app.until(lambda: counts() == (62, 60))
    app.close()

    user.deliver(wanted.replace(b"@letters.example>", b".again@letters.example>"))
    user.deliver(spam())
    app = open_window(home)  # the password now comes from the keyring
    app.until(lambda: len(app.subjects("inbox")) == 63 and counts() == (63, 61))

    assert not any("\\Seen" in one.flags for folder in ("INBOX", user.junk) for one in user.messages(folder))
    history = [entry.summary for entry in app.go("activity").items[1:] if hasattr(entry, "summary")]
    assert history == ["Moved to Junk", "Marked as not spam, moved to Inbox", "Moved to Junk"]
