"""Adding an account, from the address to the first moved spam."""

import pytest
from PySide6.QtWidgets import QLineEdit

from hamwise_desktop.window.widgets import Note
from hamwise_plugin.accounts import autoconfig
from hamwise_plugin.engine import Engine
from hamwise_plugin.login_item import starts_at_login
from hamwise_trainer.reading import read_message
from tests.support.stores import DAY, MaildirUser, ago, good, spam


@pytest.fixture
def user(tmp_path):
    return MaildirUser(tmp_path / "mail")


@pytest.fixture
def add_maildir(fill, pick):
    def add(driver, user, address=None):
        fill(driver, {"Email address": address or user.address})
        driver.click("Use a Maildir folder")
        pick(driver, user.root)
        return results(driver)

    return add


@pytest.fixture
def server_fields(fresh, fill):
    def enter(user, **values):
        account = user.account()
        fill(fresh, {"Email address": user.address})
        fresh.click("Enter the server myself")
        fill(fresh, {"IMAP server": account.host, "Port": account.port, "Certificate file": account.ca_file})
        fill(fresh, values)

    return enter


def results(driver):
    screen = driver.window.screens["add_account"]
    driver.until(lambda: screen.step.stage == 3, 90)
    driver.settle()
    return screen.step


def with_history(user, each=60):
    for raw, folder in [*((good(), "INBOX") for _ in range(each)), *((spam(), "Junk") for _ in range(each))]:
        user.deliver(raw, folder, when=ago(2 * DAY))


def held(driver):
    return [status.held for status in driver.session.statuses]


def subjects(user, folder):
    return [one.subject for one in user.messages(folder)]


def test_a_clean_backtest_starts_the_filtering(fresh, user, add_maildir):
    with_history(user)
    add_maildir(fresh, user)
    assert "would have caught 30 of 30 spam and moved no good messages" in fresh.text()
    assert "only while it is running and this computer is awake" in fresh.text()
    assert held(fresh) == [False]

    assert not starts_at_login()
    fresh.click("Start Hamwise when I log in")
    assert starts_at_login()

    fresh.click("Go to Inbox")
    user.deliver(raw := spam())
    fresh.until(lambda: read_message(raw).subject in subjects(user, "Junk"))


def test_good_mail_that_would_have_moved_is_listed_and_holds_the_account(fresh, user, add_maildir):
    with_history(user)
    wanted = spam(sender='"<b>Auntie</b>" <aunt@lucky.example>')
    user.deliver(wanted, when=ago(3600))
    user.deliver(lying_around := spam(), when=ago(60))
    step = add_maildir(fresh, user)
    assert "moved 2 good messages" in fresh.text()
    assert "<b>Auntie</b>" in fresh.text()
    assert held(fresh) == [True]
    assert not fresh.window.notices.shown

    newer, older = step.rows.values()
    fresh.click("Read", older)
    assert "chance of spam" in fresh.text(fresh.dialog)
    fresh.click("Close")
    fresh.click("Spam", newer)
    fresh.until(lambda: read_message(lying_around).subject in subjects(user, "Junk"))
    fresh.click("Not spam", older)
    assert fresh.button("Not spam", older).isChecked()
    with Engine(fresh.session.home) as engine:
        example = engine.filter.example(read_message(wanted).fingerprint)
    assert (example.spam, example.weak) == (False, False)
    fresh.click("Undo")
    assert not fresh.button("Not spam", older).isChecked()

    fresh.click("Start moving spam")
    assert held(fresh) == [False]


def test_the_user_may_keep_it_flagging_and_look_after_a_restart(fresh, user, add_maildir, open_window):
    with_history(user)
    user.deliver(spam())
    add_maildir(fresh, user)
    fresh.click("Only flag for now")
    assert held(fresh) == [True]
    assert "only flagging" in fresh.text(fresh.window.notices)

    fresh.close()
    later = open_window(fresh.session.home)
    later.click("See what it would move")
    later.until(lambda: "moved 1 good message." in later.text())
    later.click("Start moving spam", later.window.screens["add_account"])
    assert held(later) == [False]


def test_each_held_account_reopens_its_own_backtest(fresh, add_maildir, tmp_path):
    addresses = ("home@example.org", "work@example.org")
    for count, address in enumerate(addresses, 1):
        user = MaildirUser(tmp_path / address)
        with_history(user)
        for _ in range(count):
            user.deliver(spam())
        fresh.go("add_account")
        add_maildir(fresh, user, address)
        fresh.go("inbox")

    for address, moved in zip(addresses[::-1], ("2 good messages", "1 good message"), strict=True):
        (notice,) = (one for one in fresh.shown(Note, fresh.window.notices) if address in one.label.text())
        fresh.click("See what it would move", notice)
        results(fresh)
        assert f"moved {moved}." in fresh.text()
        assert [address in one.text for one in fresh.window.notices.shown] == [False]


def test_with_no_account_a_list_leads_to_adding_one(fresh):
    inbox = fresh.go("inbox")
    assert "No account yet" in fresh.text(inbox)
    fresh.click("Add an account", inbox)
    assert "Welcome to Hamwise" in fresh.text()


def test_too_little_mail_is_said_and_another_account_can_follow(fresh, user, add_maildir, tmp_path):
    user.deliver(good())
    add_maildir(fresh, user)
    assert "Too little mail to tell" in fresh.text()
    fresh.click("Go to Inbox")

    fresh.click("Add an account")
    assert "Add another account" in fresh.text()
    other = MaildirUser(tmp_path / "other")
    other.load([good() for _ in range(30)])
    add_maildir(fresh, other, "work@example.org")
    assert "too little spam in Junk to tell" in fresh.text()
    assert held(fresh) == [False, False]


@pytest.mark.parametrize(("typed", "advice"), [("", "Type your email"), ("robin", "not an email address")])
def test_a_bad_address_is_explained(fresh, fill, typed, advice):
    fill(fresh, {"Email address": typed})
    fresh.click("Continue")
    assert advice in fresh.text()


def test_a_folder_that_is_no_maildir_leaves_no_account(fresh, fill, pick, tmp_path):
    fill(fresh, {"Email address": "me@example.org"})
    fresh.click("Use a Maildir folder")
    pick(fresh, tmp_path)
    fresh.until(lambda: "is not a Maildir" in fresh.text())
    with Engine(fresh.session.home) as engine:
        assert engine.status() == []


def test_a_known_provider_gives_its_steps_before_asking(fresh, fill):
    def fields():
        return [edit.accessibleName() for edit in fresh.shown(QLineEdit)]

    fill(fresh, {"Email address": "robin@gmail.com"})
    fresh.click("Continue")
    assert "2-Step Verification" in fresh.text()
    assert fields() == ["App password"]
    fresh.click("Sign in with a browser")
    assert fields() == ["Client ID", "Client secret"]

    fresh.click("Back")
    fill(fresh, {"Email address": "robin@outlook.com"})
    fresh.click("Continue")
    assert fields() == ["Client ID", "Client secret"]
    assert not fresh.button("Use a password")
    fresh.click("Open browser")
    assert "needs a client id from Microsoft" in fresh.text()


def test_an_unknown_domain_asks_for_the_server(fresh, fill, monkeypatch):
    monkeypatch.setattr(autoconfig, "look_up", lambda address: None)
    fill(fresh, {"Email address": "robin@firm.example"})
    fresh.click("Continue")
    assert "could not find the mail server" in fresh.text()
    fill(fresh, {"IMAP server": "imap.gmail.com"})
    assert "Sign in to Google" in fresh.text()
    fill(fresh, {"Port": "imaps"})
    fresh.click("Sign in")
    assert "The port is a number" in fresh.text()


def test_a_wrong_password_then_the_right_one_over_starttls(
    fresh, fill, server_fields, mail_user, memory_keyring
):
    server_fields(mail_user, Port=mail_user.server.starttls_port, Password="wrong")
    fresh.click("Use STARTTLS")
    fresh.click("Sign in")
    assert "refused" in fresh.text()
    assert not fresh.session.home.settings().accounts

    fill(fresh, {"Password": mail_user.password})
    fresh.click("Sign in")
    results(fresh)
    assert fresh.session.settings.accounts[0].starttls
    assert list(memory_keyring.passwords.values()) == [mail_user.password]


def test_a_local_certificate_is_trusted_only_with_consent(fresh, server_fields, mail_user):
    server_fields(mail_user, **{"Certificate file": "", "Password": mail_user.password})
    fresh.click("Sign in")
    assert "fingerprint" in fresh.text(fresh.dialog)
    fresh.click("Cancel")
    assert mail_user.address not in mail_user.server.log()

    fresh.click("Sign in")
    fresh.click("Trust it")
    results(fresh)
    assert "BEGIN CERTIFICATE" in fresh.session.settings.accounts[0].certificate


def test_a_browser_sign_in_can_be_cancelled_and_done_again(
    fresh, fill, server_fields, oauth_user, token_server, monkeypatch
):
    for name in ("authorize_url", "token_url", "scope"):
        monkeypatch.setenv(f"HAMWISE_OAUTH_{name.upper()}", getattr(token_server.client, name))
    token_server.client_secret = "client-secret"
    server_fields(oauth_user)
    fresh.click("Sign in with a browser")
    fill(fresh, {"Client ID": "test-client", "Client secret": "client-secret"})

    opened = []
    fresh.session.secrets.browse = opened.append
    fresh.click("Open browser", settle=False)
    fresh.until(lambda: opened)
    fresh.click("Cancel")
    assert not fresh.session.home.settings().accounts

    fresh.session.secrets.browse = token_server.browse
    fresh.click("Open browser")
    results(fresh)
    assert fresh.session.settings.accounts[0].oauth == token_server.client
