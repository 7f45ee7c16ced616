"""classify, explain, learn, forget and retrain."""

import mailbox
import os
import re

import pytest

from tests.support.client_mail import good, lessons, spam
from tests.support.command import objects, write_mbox

ESCAPES = "=?utf-8?q?=1B]0;owned=07=1B[2J=C2=9B?= [red]prize[/blue]"


@pytest.fixture
def prize(tmp_path):
    (path := tmp_path / "prize.eml").write_bytes(spam("You have won"))
    return path


@pytest.fixture
def taught(hamwise, tmp_path):
    hamwise("learn", "--spam", write_mbox(tmp_path / "junk.mbox", lessons(spam)))
    hamwise("learn", "--ham", write_mbox(tmp_path / "good.mbox", lessons(good)))


def label(hamwise, path):
    return objects(hamwise("classify", "--json", path))[0]["label"]


def test_every_kind_of_path(hamwise, taught, tmp_path):
    folder, raw = tmp_path / "mail", spam("Jackpot")
    (folder / "a/deep").mkdir(parents=True)
    (folder / "a/deep/one.eml").write_bytes(raw)
    (folder / "b.emlx").write_bytes(b"%d\n%s<plist/>" % (len(raw), raw))
    write_mbox(folder / "c.mbox", [good("Agenda"), raw])
    key = mailbox.Maildir(folder / "d").add(good("Piano"))
    (folder / "e.txt").write_text("Thanks for the notes from Tuesday's meeting.")

    result = hamwise("classify", "--json", folder, "-", stdin=raw.decode())

    assert [(one["path"].removeprefix(f"{folder}/"), one["label"]) for one in objects(result)] == [
        ("a/deep/one.eml", "spam"),
        ("b.emlx", "spam"),
        ("c.mbox:1", "ham"),
        ("c.mbox:2", "spam"),
        (f"d/new/{key}", "ham"),
        ("e.txt", "ham"),
        ("-", "spam"),
    ]
    assert all(0 <= one["probability"] <= 1 for one in objects(result))
    assert result.stderr == ""


def test_a_plain_line_has_verdict_probability_and_path(hamwise, prize):
    assert re.fullmatch(rf"(spam  |unsure|ham   ) [01]\.\d\d\d {prize}\n", hamwise("classify", prize).stdout)


@pytest.mark.parametrize("command", [["classify"], ["explain"], ["learn", "--spam"], ["forget"]])
def test_an_odd_message_is_reported_and_passed_over(hamwise, prize, command):
    prize.with_name("empty.eml").touch()
    result = hamwise(*command, prize.parent)
    assert re.fullmatch(r"hamwise: Passed over \S+empty.eml\. .+\n", result.stderr)
    assert "empty" not in result.stdout
    assert result.stdout


def test_a_missing_path_is_refused_before_any_work(hamwise, prize):
    result = hamwise("learn", "--spam", prize, "nowhere.eml", status=1)
    assert result.stderr == "hamwise: There is no file or folder named nowhere.eml.\n"
    assert objects(hamwise("status", "--json"))[0]["spam"] == 0


def test_an_empty_folder_is_mentioned(hamwise, tmp_path):
    assert "no messages" in hamwise("classify", tmp_path).stderr


def test_learning_sticks_and_forgetting_restores_the_score(hamwise, taught, prize):
    hamwise("retrain")
    before = objects(hamwise("classify", "--json", prize))
    assert hamwise("learn", "--ham", prize).stdout == "Learned 1 message as good mail.\n"
    assert "1 already known" in hamwise("learn", "--ham", "-", stdin=prize.read_text()).stdout
    assert label(hamwise, prize) == "ham"
    assert hamwise("forget", prize).stdout == "Forgot 1 message.\n"
    assert objects(hamwise("classify", "--json", prize)) == before
    assert hamwise("forget", prize).stdout == "Forgot 0 messages; 1 not known.\n"


def test_a_mailboxs_junk_is_taught_as_good_only_when_named(hamwise, tmp_path):
    inbox = mailbox.Maildir(tmp_path / "Mail")
    inbox.add(good("Agenda"))
    inbox.add_folder("Junk").add(spam("Prize"))
    result = hamwise("learn", "--ham", tmp_path / "Mail")
    assert result.stdout == "Learned 1 message as good mail.\n"
    assert "Left out 1 message" in result.stderr
    assert hamwise("learn", "--ham", tmp_path / "Mail/.Junk").stdout == result.stdout


def test_explain_adds_up_and_agrees_with_classify(hamwise, taught, prize):
    (why,) = objects(hamwise("explain", "--json", prize))
    assert sum(clue["weight"] for clue in why["clues"]) == pytest.approx(why["score"])
    assert why["score"] == pytest.approx(objects(hamwise("classify", "--json", prize))[0]["score"], abs=1e-4)
    word = next(clue for clue in why["clues"] if clue["spans"])
    assert why["text"][slice(*word["spans"][0])].lower() == word["name"].lower()
    assert word["name"] in hamwise("explain", prize).stdout


def test_lists_outrank_the_filter_but_not_a_correction(hamwise, taught, prize):
    assert hamwise("allow", "Prize-Desk.example").stdout == "prize-desk.example\n"
    assert label(hamwise, prize) == "ham"
    assert "You always allow prize-desk.example" in hamwise("explain", prize).stdout
    hamwise("block", "prize-desk.example")
    assert hamwise("allow").stdout == ""
    assert label(hamwise, prize) == "spam"
    hamwise("learn", "--ham", prize)
    assert label(hamwise, prize) == "ham"
    assert "not an address" in hamwise("block", "good.example", "two words", status=1).stderr
    assert hamwise("block", "--remove", "prize-desk.example").stdout == ""


def test_a_file_name_cannot_drive_the_terminal(hamwise, tmp_path):
    odd = tmp_path / os.fsdecode(b"\x1b[2J\n\xff.eml")
    odd.write_bytes(spam("Prize"))
    assert hamwise("classify", tmp_path).stdout.endswith("/ [2J \\udcff.eml\n")
    assert objects(hamwise("classify", "--json", tmp_path))[0]["path"] == str(odd)


def test_mail_cannot_drive_the_terminal(at_terminal, taught, prize):
    prize.write_bytes(prize.read_bytes().replace(b"You have won", ESCAPES.encode()))
    status, screen = at_terminal("explain", prize)
    text = re.sub(r"\x1b\[[\d;]*m", "", screen)
    assert status == 0
    assert "38;5;208m" in screen  # the spam words are tinted
    assert "[red]prize[/blue]" in text
    assert not re.search("[\x07\x1b\x9b]", text)


@pytest.mark.parametrize("export", ["Takeout", "Takeout/All mail.mbox", "Local Folders"])
def test_a_whole_mailbox_gives_each_label_only_its_own_mail(hamwise, tmp_path, export):
    folders = {"Inbox": [good("Agenda"), good("Piano")], "Spam": [spam("Prize")], "Trash": [spam("Pills")]}
    (tmp_path / "Local Folders").mkdir()
    (tmp_path / "Takeout").mkdir()
    (tmp_path / "Takeout/archive_browser.html").write_text("<p>Your data</p>")
    labelled = []
    for name, messages in folders.items():
        write_mbox(tmp_path / "Local Folders" / name, messages)
        labelled += [f"X-GM-THRID: 1\nX-Gmail-Labels: {name},Unread\n".encode() + raw for raw in messages]
    write_mbox(tmp_path / "Takeout/All mail.mbox", labelled)

    assert hamwise("learn", "--ham", tmp_path / export).stdout == "Learned 2 messages as good mail.\n"
    result = hamwise("learn", "--spam", tmp_path / export)
    assert result.stdout == "Learned 1 message as spam.\n"
    assert "Left out 3 messages" in result.stderr


def test_a_collection_of_spam_is_taught_whatever_its_files_are_called(hamwise, tmp_path, prize):
    write_mbox(tmp_path / "junk.mbox", [spam("Pills")])
    assert hamwise("learn", "--spam", tmp_path / "junk.mbox", prize).stdout == "Learned 2 messages as spam.\n"
    (folder := tmp_path / "saved").mkdir()
    write_mbox(folder / "junk.mbox", [spam("Loans")])
    (folder / "one.eml").write_bytes(spam("Watches"))
    assert hamwise("learn", "--spam", folder).stdout == "Learned 2 messages as spam.\n"


def test_details_give_the_route_and_defects(hamwise):
    raw = (
        "Received: from mx.prize.example by mx.example.org with ESMTP; Mon, 4 Jan 2027 09:00:00 +0000\n"
        "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nYou have won\n"
    )
    (why,) = objects(hamwise("explain", "--details", "--json", "-", stdin=raw))
    assert [hop["sender"] for hop in why["route"]] == ["mx.prize.example"]
    assert why["defects"] == ["CloseBoundaryNotFoundDefect"]
    assert "From mx.prize.example" in hamwise("explain", "--details", "-", stdin=raw).stdout
