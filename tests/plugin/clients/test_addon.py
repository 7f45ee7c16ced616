"""The add-on in a real Thunderbird, against a real Dovecot. The tests share one of each, in any order."""

from email.utils import formatdate
from types import SimpleNamespace

import pytest

from hamwise_plugin.clients.banner import banner
from hamwise_plugin.clients.installing import install
from hamwise_plugin.engine import Engine
from hamwise_plugin.home import Home
from hamwise_plugin.reason import reason as hamwise_reason
from hamwise_trainer.reading import read_message
from tests.support.client_mail import good, lessons, spam
from tests.support.offline import loopback_only
from tests.support.thunderbird import DovecotWithPop, Thunderbird, wait_for

INBOX, JUNK = "imap/Inbox", "imap/Junk"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Thunderbird after its first use of the add-on. The app has only the account `shared`."""
    folder = tmp_path_factory.mktemp("desk")
    home = Home(folder / "hamwise")
    with loopback_only(), DovecotWithPop() as server, Engine(home) as engine:
        user, pop, shared = (server.new_user() for _ in range(3))
        user.load([*lessons(good), spam("Already there")])
        user.load(lessons(spam), "Junk")
        user.load([good("My question", Message_ID="<asked@example.org>")], "Sent")
        pop.load([good("Waiting on POP"), spam("Backlog on POP", Received=f"by pop; {formatdate(1e9)}")])
        shared.load([good("Shared letter")])
        home.update_settings(lambda settings: settings.with_account(shared.account()))
        engine.sync()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HOME", str(folder))
            addon = install(home)
        servers = {
            "imap": ("imap", server.starttls_port, user),
            "pop": ("pop3", server.pop_port, pop),
            "shared": ("imap", server.starttls_port, shared),
        }
        with Thunderbird(folder, servers) as thunderbird:
            for name in ("imap", "shared"):
                thunderbird.discover(name, "Junk", "Sent", "Archive")
            thunderbird.download(INBOX, "good lesson 0", "Already there")
            thunderbird.download(JUNK, "spam lesson 0", "spam lesson 29")
            thunderbird.download("imap/Sent", "My question")
            thunderbird.download("shared/Inbox", "Shared letter")
            thunderbird.install(addon)
            thunderbird.download("pop/Inbox", "Waiting on POP", "Backlog on POP")
            looked = "SELECT count(*) FROM client_folders WHERE role = 'inbox'"
            wait_for(lambda: engine.db.execute(looked).fetchone()[0] == 3, "the first look")
            yield SimpleNamespace(**locals())


@pytest.fixture
def thunderbird(desk):
    yield desk.thunderbird
    errors = desk.thunderbird.errors()
    assert not errors, "\n".join(errors)


def lesson(desk, raw):
    """What the filter was taught of a message, as (spam, weak), or None."""
    example = desk.engine.filter.example(read_message(raw).fingerprint)
    return example and (example.spam, example.weak)


def history(desk, subject):
    return [entry.summary for entry in reversed(desk.engine.log()) if entry.subject == subject]


def receive(desk, *messages, flags=()):
    """Delivers mail, and returns once the add-on has decided about it."""
    for raw in messages:
        desk.user.deliver(raw, flags=flags)
    fingerprints = [read_message(raw).fingerprint for raw in messages]
    query = "fingerprint = ? AND NOT undecided AND wanted IS NULL"
    select = desk.engine.state.messages.select
    desk.thunderbird.fetch(INBOX, lambda: all(select(query, one) for one in fingerprints), "a decision")


def wait_until_only_in(user, folder, subject):
    def copies_in(name):
        user.imap.select_folder(name, readonly=True)
        return user.imap.search(["SUBJECT", subject])

    def places():
        return [name for name in ("INBOX", "Junk", "Archive") for _ in copies_in(name)]

    wait_for(lambda: places() == [folder], f"{subject} in {folder}")


def open_message(thunderbird, path, subject):
    thunderbird.download(path, subject)
    thunderbird.select(path, subject)
    thunderbird.wait_until_open(subject)


def test_first_use_learns_and_moves_nothing(desk, thunderbird):
    examples = {one.message.subject: (one.spam, one.weak) for one in desk.engine.filter.examples()}
    assert examples["spam lesson 7"] == (True, True)
    assert examples["good lesson 7"] == (False, True)
    assert "Already there" in desk.user.subjects()
    assert "Backlog on POP" in thunderbird.subjects("pop/Inbox")


def test_only_new_untouched_spam_is_moved_and_that_can_be_undone(desk, thunderbird):
    fresh, large = spam("Fresh"), spam("Large", attachment=bytes(3_000_000))
    receive(desk, spam("Starred"), flags=["\\Flagged"])
    receive(desk, fresh, large, good("Welcome"), spam("In my thread", In_Reply_To="<asked@example.org>"))
    for subject in ("Fresh", "Large"):
        wait_until_only_in(desk.user, "Junk", subject)
        assert history(desk, subject) == ["Moved to Junk"]
    assert {"Starred", "Welcome", "In my thread"} <= set(desk.user.subjects())
    (stored,) = (one for one in desk.user.messages("Junk") if one.subject == "Fresh")
    assert (stored.raw, "\\Seen" in stored.flags) == (fresh, False)

    desk.engine.undo(next(entry.action for entry in desk.engine.log() if entry.subject == "Fresh"))
    wait_until_only_in(desk.user, "INBOX", "Fresh")
    receive(desk, spam("After the undo"))
    wait_until_only_in(desk.user, "INBOX", "Fresh")
    assert lesson(desk, fresh) is None


def test_pop_mail_goes_to_a_new_junk_folder(desk, thunderbird):
    desk.pop.deliver(spam("Fresh on POP"))
    desk.pop.deliver(good("Welcome on POP"))
    thunderbird.fetch("pop/Inbox", lambda: history(desk, "Fresh on POP") == ["Moved to Junk"], "the move")
    thunderbird.download("pop/Inbox", "Welcome on POP")
    assert thunderbird.subjects("pop/Junk") == ["Fresh on POP"]
    assert sorted(thunderbird.subjects("pop/Inbox")) == ["Backlog on POP", "Waiting on POP", "Welcome on POP"]


def test_the_banner_explains_and_its_button_corrects(desk, thunderbird):
    hostile = (
        "<style>hamwise-banner, div { display: none !important }</style>TEXT &lt;img src=x&gt; jack<b>pot</b>"
    )
    raw = spam("<b>Winner</b>", html=hostile)
    desk.user.deliver(raw, "Junk", flags=["\\Seen"])
    open_message(thunderbird, JUNK, "<b>Winner</b>")
    verdict, reason = wait_for(thunderbird.banner, "the banner")
    assert verdict == "Hamwise: Spam"
    assert reason == hamwise_reason(desk.engine.explain(raw))
    assert thunderbird.in_message('return banner.querySelector("div").clientHeight') > 20
    assert thunderbird.in_message('return document.querySelectorAll("img").length') == 0
    words = thunderbird.in_message("""
        const words = [];
        CSS.highlights.forEach(ranges => ranges.forEach(range => words.push(range.toString())));
        return words;
    """)
    shown = banner(desk.engine.explain(raw))
    assert words
    assert set(words) <= {*shown["strong"], *shown["mild"]}

    thunderbird.in_message('[...banner.querySelectorAll("button")].at(-1).click()')
    wait_until_only_in(desk.user, "INBOX", "<b>Winner</b>")
    assert lesson(desk, raw) == (False, False)
    desk.engine.undo()  # or the other tests' spam would look good
    wait_until_only_in(desk.user, "Junk", "<b>Winner</b>")
    desk.engine.refresh()


def test_good_mail_has_a_banner_only_when_asked(thunderbird):
    open_message(thunderbird, INBOX, "good lesson 3")
    assert thunderbird.banner() is None
    thunderbird.choose("list", "Show why")
    assert wait_for(thunderbird.banner, "the banner")[0] == "Hamwise: Good"


@pytest.mark.parametrize(("place", "count"), [("header", 1), ("toolbar", 2), ("list", 3)])
def test_spam_in_a_menu_teaches_and_moves(desk, thunderbird, place, count):
    messages = {f"{place} {number}": spam(f"{place} {number}") for number in range(count)}
    for raw in messages.values():
        desk.user.deliver(raw, "Archive" if place == "list" else "INBOX", flags=["\\Seen"])
    path = "imap/Archive" if place == "list" else INBOX
    thunderbird.download(path, *messages)
    open_message(thunderbird, path, f"{place} 0")
    if count > 1:
        thunderbird.select(path, *messages)
    thunderbird.choose(place, "Spam")
    for subject, raw in messages.items():
        wait_until_only_in(desk.user, "Junk", subject)
        assert lesson(desk, raw) == (True, False)

    thunderbird.choose("toolbar", "Undo the last Hamwise action")
    for subject, raw in messages.items():
        wait_until_only_in(desk.user, "Archive" if place == "list" else "INBOX", subject)
        assert lesson(desk, raw) is None


def test_thunderbirds_junk_button_teaches_but_its_filter_does_not(desk, thunderbird):
    guessed, marked = good("Guessed by Thunderbird"), spam("Marked by hand")
    receive(desk, guessed)
    thunderbird.run(
        """
        const guessed = [header(inbox, "Guessed by Thunderbird")];
        folder(inbox).setJunkScoreForMessages(guessed, Ci.nsIJunkMailPlugin.IS_SPAM_SCORE, "plugin", 99);
        MailServices.copy.copyMessages(folder(inbox), guessed, folder(junk), true, null, null, false);
        """,
        inbox=INBOX,
        junk=JUNK,
    )
    wait_until_only_in(desk.user, "Junk", "Guessed by Thunderbird")
    desk.user.deliver(marked, flags=["\\Seen"])
    open_message(thunderbird, INBOX, "Marked by hand")
    thunderbird.run('reader().document.getElementById("hdrJunkButton").click()')
    wait_for(lambda: lesson(desk, marked) == (True, False), "the lesson")
    assert history(desk, "Marked by hand") == ["Marked as spam"]
    assert lesson(desk, guessed) is None

    open_message(thunderbird, JUNK, "Guessed by Thunderbird")
    thunderbird.run(
        "pane.gDBView.doCommandWithFolder(Ci.nsMsgViewCommandType.moveMessages, folder(to))", to=INBOX
    )
    thunderbird.fetch(INBOX, lambda: lesson(desk, guessed) == (False, False), "the lesson of a drag")


def test_an_account_that_the_app_has_too_is_handled_once(desk, thunderbird, start_hamwise, monkeypatch):
    desk.shared.deliver(spam("While the app is closed"))
    thunderbird.fetch("shared/Inbox", lambda: desk.shared.count("Junk") == 1, "the add-on's move")

    monkeypatch.setenv("HAMWISE_HOME", str(desk.home.folder))
    watcher = start_hamwise("watch")
    wait_for(lambda: desk.engine.status()[0].watched, "the watcher")
    desk.shared.deliver(spam("While the app runs"))
    thunderbird.fetch("shared/Inbox", lambda: desk.shared.count("Junk") == 2, "the app's move")
    desk.shared.deliver(spam("Corrected in Thunderbird"), flags=["\\Seen"])
    open_message(thunderbird, "shared/Inbox", "Corrected in Thunderbird")
    thunderbird.choose("toolbar", "Spam")
    wait_until_only_in(desk.shared, "Junk", "Corrected in Thunderbird")
    watcher.kill()

    assert [report.problem for report in desk.engine.sync()] == [""]
    assert (
        history(desk, "While the app is closed") == history(desk, "While the app runs") == ["Moved to Junk"]
    )
    assert history(desk, "Corrected in Thunderbird") == ["Marked as spam, moved to Junk"]
    assert desk.shared.count("Junk") == 3


def test_without_its_host_it_says_what_to_do_and_leaves_mail_alone(desk, thunderbird):
    launcher = desk.home.folder / "thunderbird" / "host.sh"
    hidden = launcher.rename(launcher.with_suffix(".away"))
    try:
        thunderbird.kill_hosts()
        desk.user.deliver(spam("With no host"))
        thunderbird.download(INBOX, "With no host")
        open_message(thunderbird, INBOX, "good lesson 5")
        assert "hamwise thunderbird install" in wait_for(thunderbird.banner, "the banner")[1]
        wait_until_only_in(desk.user, "INBOX", "With no host")
    finally:
        hidden.rename(launcher)
    receive(desk, spam("With the host back"))
    wait_until_only_in(desk.user, "Junk", "With the host back")
