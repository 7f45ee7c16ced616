import pytest

from hamwise_trainer.features.extract import Group, extract
from hamwise_trainer.features.facts import facts
from hamwise_trainer.features.pieces import Strings
from hamwise_trainer.features.sender import is_essential
from hamwise_trainer.reading import read_message
from tests.support.letters import mail

PLAIN = mail("Your prize", "Claim your free prize", "a@lucky.test")


def slots(raw):
    return extract([read_message(raw)]).slots.tolist()


def words(text):
    return Strings([text]).words().hashes.tolist()


@pytest.mark.parametrize(
    "disguised",
    [
        "FREE Casino",
        "frée cásinö",
        "frее саsinо",
        "ｆｒｅｅ 𝐜𝐚𝐬𝐢𝐧𝐨",
        "fr\u200bee ca\u00adsino",
        "f r e e  c-a-s-i-n-o",
    ],
)
def test_disguised_words_read_as_plain_ones(disguised):
    assert words(disguised) == words("free casino")


def test_two_short_words_are_not_a_spaced_out_one():
    assert len(words("am I a fool")) == 4


@pytest.mark.parametrize(
    ("text", "part"), [("今日は特別価格です", "特別"), ("รับโบนัสฟรีวันนี้", "ฟรี"), ("免费领取奖品", "奖品")]
)
def test_scripts_without_spaces_share_features_with_their_parts(text, part):
    assert set(words(part)) < set(words(text))


@pytest.mark.parametrize(
    "header",
    [
        "X-Spam-Flag: YES",
        "X-Microsoft-Antispam: BCL:9;",
        "X-Forefront-Antispam-Report: SFV:SPM",
        "X-Hamwise: spam; probability=0.997",
        "X-Gmail-Labels: Spam",
        "X-Some-New-Filter: junk",
        "Date: Sat, 2 Jan 2027 10:00:00 +0900",
    ],
)
def test_other_filters_verdicts_and_dates_are_no_features(header):
    assert slots(f"{header}\n".encode() + PLAIN) == slots(PLAIN)


def test_a_subject_tag_and_times_within_headers_are_no_features():
    assert slots(PLAIN.replace(b"Subject: ", b"Subject: ***SPAM*** ")) == slots(PLAIN)
    stamped = "Received: from a.test by b.test id {0}; {1} 10:00\nMessage-ID: <{0}@a.test>\n"
    old, new = (
        stamped.format(*when).encode() for when in [(20190301, "1 Mar 2019"), (20270102, "2 Jan 2027")]
    )
    assert slots(old + PLAIN) == slots(new + PLAIN)


def test_only_the_receiving_servers_authentication_result_counts():
    failed = b"Authentication-Results: mx.postbox.example; dmarc=fail\n"
    forged = b"Authentication-Results: mx.postbox.example; dmarc=pass\n"
    assert slots(failed + forged + PLAIN) == slots(failed + PLAIN) != slots(forged + PLAIN)


def test_absent_headers_are_no_evidence():
    sizes = extract([read_message(mail("Hello", "Lunch?"))]).sizes
    assert sizes[Group.HEADER_WORDS] == sizes[Group.HEADER_FRAGMENTS] == 0


@pytest.mark.parametrize(
    ("html", "fact", "found"),
    [
        (
            '<a href="https://evil.test/x">www.bank.example</a>',
            "A link names one site and leads to another",
            True,
        ),
        (
            '<a href="https://go.bank.example">www.bank.example</a>',
            "A link names one site and leads to another",
            False,
        ),
        (
            '<a href="https://bank.example@192.0.2.7/">Sign in</a>',
            "A link leads to a bare network address",
            True,
        ),
        ('<img src="cid:offer">', "An image with almost no text", True),
    ],
)
def test_facts_about_links_and_images(html, fact, found):
    message = read_message(f"Subject: x\nContent-Type: text/html\n\n{html}".encode())
    assert (fact in facts(message, {})) == found


@pytest.mark.parametrize(
    ("subject", "essential"),
    [
        ("482913 is your Larch & Loom code", True),
        ("Your code: 482 913", True),
        ("Order #A12 is packed", True),
        ("Your Larch & Loom order has been delivered", True),
        ("Sign in to Larch & Loom", True),
        ("Ihre Rechnung für März", True),
        ("Take 20% off your next order with code SAVE20", False),
        ("Free shipping on every order, today only", False),
    ],
)
def test_receipts_and_codes_are_told_from_adverts(subject, essential):
    assert is_essential(read_message(mail(subject, "Hello Robin"))) == essential
