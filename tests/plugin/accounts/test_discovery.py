from pathlib import Path

import pytest

from hamwise_plugin.accounts import autoconfig
from hamwise_plugin.accounts.discovery import ServerNotFound, discover
from hamwise_plugin.accounts.providers import provider_for, providers
from hamwise_trainer.errors import HamwiseError
from tests.support.web_servers import WebServer


def where(account):
    return account.host, account.port, account.starttls, account.login


def config(*servers):
    listed = "".join(
        f'<incomingServer type="{kind}"><hostname>{host}</hostname><port>{port}</port>'
        f"<socketType>{security}</socketType><username>%EMAILLOCALPART%</username></incomingServer>"
        for kind, host, port, security in servers
    )
    return 200, {}, f"<clientConfig><emailProvider>{listed}</emailProvider></clientConfig>".encode()


GOOD = config(("imap", "mail.example.org", 993, "SSL"))


@pytest.fixture
def web(dovecots, monkeypatch):
    """Stands in for the three places that autoconfig asks, at /0, /1 and /2."""
    with WebServer(dovecots().server_context()) as server:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", dovecots().ca_file)
        monkeypatch.setattr(autoconfig, "URLS", [f"{server.url}/{place}/{{domain}}" for place in range(3)])
        yield server


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" Ann@GMail.com\n", ("imap.gmail.com", 993, False, "Ann@gmail.com")),
        ("Ann Lee <ann@hotmail.co.uk>", ("outlook.office365.com", 993, False, "ann@hotmail.co.uk")),
        ("mailto:ann@me.com", ("imap.mail.me.com", 993, False, "ann")),
        ("ann@proton.me", ("127.0.0.1", 1143, True, "ann@proton.me")),
    ],
)
def test_the_table_answers_without_the_network(typed, expected):
    assert where(discover(typed)) == expected


def test_each_provider_has_steps_and_domains_of_its_own():
    domains = [domain for provider in providers() for domain in provider.domains]
    assert len(domains) == len(set(domains))
    assert all(provider.steps and provider.refused for provider in providers())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"host": "Mail.Example.org "}, ("mail.example.org", 993, False)),
        ({"host": "mail.example.org", "starttls": True}, ("mail.example.org", 143, True)),
        ({"host": "mail.example.org", "port": 143}, ("mail.example.org", 143, True)),
        ({"host": "imaps://mail.example.org:1993/"}, ("mail.example.org", 1993, False)),
        ({"host": "[::1]:1993"}, ("::1", 1993, False)),
        ({"host": "::1"}, ("::1", 993, False)),
    ],
)
def test_what_is_given_wins(given, expected):
    account = discover("ann@gmail.com", **given)
    assert where(account)[:3] == expected
    assert account.authserv_id == ""


def test_a_firms_domain_at_google_gets_googles_steps():
    account = discover("ann@firm.example", "imap.gmail.com")
    assert (provider_for(account).name, account.authserv_id) == ("Google", "mx.google.com")
    assert provider_for(discover("ann@firm.example", "127.0.0.1")) is None


@pytest.mark.parametrize(
    "typed", ["", "ann", "ann@", "a b@example.org", "a@example.org/x?", "a@b@c", "a@example.org:81"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(HamwiseError, match="not an email address"):
        discover(typed)


@pytest.mark.parametrize("given", [{"host": "two words"}, {"host": "mail.example.org", "port": 70000}])
def test_what_is_no_server_is_refused(given):
    with pytest.raises(HamwiseError, match="is not a"):
        discover("ann@example.org", **given)


def test_autoconfig_prefers_tls_and_is_told_only_the_domain(web):
    (Path.home() / ".netrc").write_text("default login ann password secret\n")
    web.pages["/1/example.org"] = config(
        ("pop3", "pop.example.org", 995, "SSL"),
        ("imap", "old.example.org", 143, "STARTTLS"),
        ("imap", "imap.%EMAILDOMAIN%", 993, "SSL"),
    )
    assert where(discover("ann@example.org")) == ("imap.example.org", 993, False, "ann")
    assert web.requests == [("/0/example.org", {}), ("/1/example.org", {})]


@pytest.mark.parametrize(
    "page",
    [
        (200, {}, b"<html><p>Welcome"),
        (200, {}, b'<?xml version="1.0" encoding="unheard-of"?><a/>'),
        (200, {}, config(("imap", "big.example.org", 993, "SSL"))[2] + b" " * autoconfig.MAX_BYTES),
        (302, {"Location": "/0/example.org"}, b""),
        config(("imap", "clear.example.org", 143, "plain")),
        config(("imap", "not a host", 993, "SSL")),
    ],
    ids=["web page", "charset", "too long", "loop", "no encryption", "no host"],
)
def test_a_useless_answer_is_passed_over(web, page):
    web.pages = {"/0/example.org": page, "/2/example.org": GOOD}
    assert discover("ann@example.org").host == "mail.example.org"


def test_redirects_are_followed_only_within_https(web):
    web.pages = {"/0/example.org": (301, {"Location": "/moved"}, b""), "/moved": GOOD}
    assert discover("ann@example.org").host == "mail.example.org"
    with WebServer() as clear:
        clear.pages["/moved"] = GOOD
        web.pages["/0/example.org"] = (301, {"Location": f"{clear.url}/moved"}, b"")
        with pytest.raises(ServerNotFound):
            discover("ann@example.org")
        assert clear.requests == []


def test_an_unverified_answer_is_no_answer(web, dovecots, monkeypatch):
    web.pages["/0/example.org"] = GOOD
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", dovecots("gmail").ca_file)
    with pytest.raises(ServerNotFound, match="give the IMAP server's name"):
        discover("ann@example.org")
