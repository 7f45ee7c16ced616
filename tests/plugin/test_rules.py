import pytest

from hamwise_plugin import rules
from hamwise_plugin.authentication import NO_ID, authentication
from hamwise_plugin.rules import Rules
from hamwise_plugin.settings import CAUTION_SHIFTS, Settings
from hamwise_trainer.errors import HamwiseError
from hamwise_trainer.reading import read_message
from hamwise_trainer.verdict import Clue, Explanation, Verdict

SPAM, GOOD = Verdict("spam", 40.0), Verdict("ham", -40.0)
SERVER = "mx.example.net"
PASS = f"{SERVER}; dmarc=pass header.from=example.org"
FAIL = f"{SERVER}; dmarc=fail header.from=example.org"


def mail(sender="Ann <ann@example.org>", results=()):
    headers = "".join(f"Authentication-Results: {result}\n" for result in results)
    return read_message(f"{headers}From: {sender}\nSubject: Hello\n\nSome words\n".encode())


def label(settings, message, verdict=SPAM):
    return Rules(settings, SERVER, "ann@example.org".__eq__).verdict(message, verdict).label


@pytest.mark.parametrize(
    ("sender", "blocked"),
    [
        ("x@example.org", True),
        ("X <X@News.EXAMPLE.org>", True),
        ("x@badexample.org", False),
        ("x@example.org.elsewhere.example", False),
        ('"x@example.org" <x@elsewhere.example>', False),
        ("=?utf-8?q?=3Cx=40example.org=3E?= <x@elsewhere.example>", False),
        ("", False),
        pytest.param("(" * 900, False, id="nested"),
    ],
)
def test_a_domain_covers_its_subdomains_and_nothing_else(sender, blocked):
    assert label(Settings(block=("example.org",)), mail(sender), GOOD) == ("spam" if blocked else "ham")


def test_the_narrowest_entry_wins():
    settings = Settings(allow=("ann@example.org", "shop.example"), block=("example.org", "ads.shop.example"))
    senders = [
        "ann@example.org",
        "ann+news@example.org",
        "bob@example.org",
        "a@shop.example",
        "a@ads.shop.example",
    ]
    labels = [label(settings, mail(sender), Verdict("unsure", 1.0)) for sender in senders]
    assert labels == ["ham", "ham", "spam", "ham", "spam"]


def test_an_allowed_sender_who_looks_forged_is_doubted_but_not_junked():
    assert label(Settings(allow=("example.org",)), mail(results=[FAIL])) == "unsure"


@pytest.mark.parametrize(("results", "expected"), [([PASS], "unsure"), ([FAIL], "spam"), ([], "spam")])
def test_a_correspondent_is_trusted_as_far_as_the_server_confirms(results, expected):
    assert label(Settings(), mail(results=results)) == expected
    assert label(Settings(), mail(results=results), GOOD) == "ham"
    assert label(Settings(), mail("bob@example.org", results)) == "spam"


def test_a_second_from_earns_no_trust():
    assert (
        label(Settings(allow=("example.org",)), mail("ann@example.org\nFrom: x@spam.example", [PASS]))
        == "spam"
    )


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([f"{SERVER} 1; dkim=pass (2048-bit key) header.i=@example.org; spf=none"], "pass"),
        ([f"in3.{SERVER};\n\tspf=pass smtp.mailfrom=Bounce@Example.org"], "pass"),
        ([f"{SERVER}; spf=fail smtp.mailfrom=example.org; dkim=pass header.d=example.org"], "pass"),
        ([f"{SERVER}; spf=fail smtp.mailfrom=example.org"], "fail"),
        ([FAIL, PASS], "fail"),
        (["elsewhere.example; dmarc=pass header.from=example.org"], "unknown"),
        ([f"not{PASS}"], "unknown"),
        ([f"{SERVER}; spf=pass smtp.mailfrom=spam.example; dkim=pass header.d=spam.example"], "unknown"),
        ([f"{SERVER}; dmarc=pass header.from=spam.example"], "unknown"),
        ([f"{SERVER}; dkim=pass header.d=tenant.example.org"], "unknown"),
        ([f"{SERVER}; spf=none (from (x); dmarc=pass) smtp.mailfrom=x.example"], "unknown"),
        ([f'{SERVER}; spf=none smtp.mailfrom="a; dmarc=pass b"@x.example'], "unknown"),
        ([f"{SERVER}; arc=pass (i=1 dmarc=pass) dmarc=pass"], "unknown"),
    ],
)
def test_only_the_servers_own_result_for_the_senders_domain_counts(results, expected):
    assert authentication(mail(results=results), "example.org", SERVER) == expected
    assert authentication(mail(results=results), "example.org", "") == "unknown"


def test_microsoft_writes_no_name_so_only_the_topmost_header_counts():
    nameless = "spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.org; dmarc=pass action=none"
    assert authentication(mail(results=[nameless]), "example.org", NO_ID) == "pass"
    assert authentication(mail(results=["spf=none", nameless]), "example.org", NO_ID) == "unknown"
    assert authentication(mail(results=[nameless]), "example.org", SERVER) == "unknown"


@pytest.mark.parametrize("caution", CAUTION_SHIFTS)
@pytest.mark.parametrize("lists", [{"allow": ("example.org",)}, {"block": ("example.org",)}, {}])
def test_a_rule_says_so_and_the_clues_still_add_up(caution, lists):
    settings, message = Settings(caution=caution, **lists), mail(results=[PASS])
    before = Explanation(SPAM, message.text, (Clue("words", 41.0), Clue("prior", -1.0, kind="prior")))
    after = Rules(settings, SERVER, lambda _: True).explain(message, before)
    assert ["example.org" in clue.name for clue in after.clues if clue.kind == "rule"] == [True]
    assert sum(clue.weight for clue in after.clues) == pytest.approx(after.verdict.score)
    assert settings.thresholds.verdict(after.verdict.score) == after.verdict


def test_the_users_word_on_a_message_outranks_a_rule():
    assert Rules(Settings(block=("example.org",))).verdict(mail(), GOOD, corrected=True) == GOOD


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        (" Ann Lee <Ann@Example.ORG> ", "ann@example.org"),
        ("@example.org", "example.org"),
        ("*@example.org", "example.org"),
        ("*.example.org.", "example.org"),
        ("bücher.example", "xn--bcher-kva.example"),
    ],
)
def test_an_entry_has_one_spelling_and_is_on_one_list(typed, entry):
    blocked = rules.block(rules.allow(Settings(), entry), typed)
    assert (blocked.allow, blocked.block) == ((), (entry,))
    assert rules.remove(blocked, typed) == Settings()


@pytest.mark.parametrize("typed", ["", "com", "*", "a@b.example, c@d.example", "two words.example", "a@"])
def test_what_is_no_address_or_domain_is_refused(typed):
    with pytest.raises(HamwiseError, match="not an address or a domain"):
        rules.block(Settings(), typed)
    with pytest.raises(HamwiseError, match="neither"):
        rules.remove(Settings(), typed)
