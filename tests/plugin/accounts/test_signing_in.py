import logging
import socket
import ssl
import subprocess
from dataclasses import replace

import pytest

from hamwise_plugin.accounts import BadCertificate, NeedsSignIn, Offline, Secrets, connect, signing_in, tls
from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.accounts.providers import provider_of_address
from hamwise_plugin.home import Home
from hamwise_plugin.settings import Account
from hamwise_trainer.errors import HamwiseError
from tests.support.dovecot import Dovecot, free_ports


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def opens(account, secrets=None):
    with connect(account, secrets or Secrets()) as client:
        return b"UIDVALIDITY" in client.select_folder("INBOX", readonly=True)


@pytest.mark.parametrize("starttls", [False, True])
def test_signs_in_over_tls(mail_user, starttls):
    with connect(mail_user.account(starttls=starttls), Secrets()) as client:
        assert isinstance(client.socket(), ssl.SSLSocket)
        assert client.socket().gettimeout() == tls.READ_SECONDS
        assert client.has_capability("MOVE")


@pytest.mark.parametrize(
    "password", ["pässwörd 密码", 'a "quoted" \\ one', " spaces around ", "{5}", "abcd efgh ijkl mnop"]
)
def test_any_password_works(new_user, home, password):
    account = new_user(password=password).account(password_command="")
    add_account(home, account, Secrets(), password)
    assert opens(account)


@pytest.mark.parametrize(
    "pasted",
    ["abcd efgh ijkl mnop", "abcd\xa0efgh\xa0ijkl\xa0mnop\n", " abcdefghijklmnop ", "abcdefghijklmnop\r\n"],
)
def test_an_app_password_may_be_pasted_with_its_spaces(new_user, home, memory_keyring, pasted):
    account = new_user(password="abcdefghijklmnop").account(password_command="")
    add_account(home, account, Secrets(), pasted)
    assert list(memory_keyring.passwords.values()) == ["abcdefghijklmnop"]


def test_a_provider_of_app_passwords_never_sees_the_spaces():
    gmail = Account("a@firm.example", "imap.gmail.com")
    assert signing_in._spellings(gmail, "abcd efgh ijkl mnop") == ["abcdefghijklmnop"]


def test_a_password_cannot_carry_a_second_command(mail_user, proxy, home):
    with pytest.raises(NeedsSignIn, match="one line"):
        add_account(home, mail_user.account(port=proxy.port), Secrets(), 'x"\r\nA1 DELETE "Junk')
    assert proxy.commands == []


def test_a_wrong_password_is_tried_once_and_nothing_is_saved(mail_user, proxy, home, memory_keyring):
    with pytest.raises(NeedsSignIn, match="refused the password") as caught:
        add_account(home, mail_user.account(port=proxy.port, password_command=""), Secrets(), "hunter2")
    assert "hunter2" not in str(caught.value)
    assert proxy.commands.count("LOGIN") == 1
    assert home.settings().accounts == ()
    assert memory_keyring.passwords == {}


@pytest.mark.parametrize(
    ("reply", "kind", "advice"),
    [
        ("[ALERT] Application-specific password required (Failure)", NeedsSignIn, "ordinary password"),
        ("[ALERT] IMAP access is disabled for your domain.", NeedsSignIn, "Workspace administrator"),
        ("[ALERT] Your account is not enabled for IMAP use.", NeedsSignIn, "IMAP is turned off"),
        ("[ALERT] Please log in via your web browser", NeedsSignIn, "webmail once"),
        ("[AUTHENTICATIONFAILED] Invalid credentials (Failure)", NeedsSignIn, "2-Step Verification is off"),
        ("[ALERT] Too many simultaneous connections. (Failure)", Offline, "just now"),
        ("[UNAVAILABLE] Backend down \x1b[2J", Offline, "Backend down"),
        ("User is authenticated but not connected.", Offline, "just now"),
    ],
)
def test_refusals_are_explained(mail_user, proxy, reply, kind, advice):
    proxy.refuse("LOGIN", f"NO {reply}")
    with pytest.raises(kind, match=advice) as caught:
        opens(replace(mail_user.account(port=proxy.port), address="someone@gmail.com"))
    assert str(caught.value).isprintable()


@pytest.mark.parametrize("command", ["LOGIN", "ID"])
def test_a_dropped_connection_is_not_a_wrong_password(mail_user, proxy, command):
    proxy.drop_after(command)
    with pytest.raises(Offline):
        opens(mail_user.account(port=proxy.port))


def test_introduces_itself_after_signing_in_and_survives_a_rebuff(mail_user, proxy):
    proxy.refuse("ID", "BAD No")
    assert opens(mail_user.account(port=proxy.port))
    assert proxy.commands[proxy.commands.index("LOGIN") + 1].startswith('ID ("name" "Hamwise"')


def test_a_closed_port_a_silent_one_and_the_wrong_kind(mail_user, monkeypatch):
    with pytest.raises(Offline, match="refused the connection"):
        opens(mail_user.account(port=free_ports(1)[0]))
    with pytest.raises(Offline, match="Turn STARTTLS on"):
        opens(mail_user.account(port=mail_user.server.starttls_port))
    monkeypatch.setattr(tls, "CONNECT_SECONDS", 0.1)
    with pytest.raises(Offline, match="turn STARTTLS off"):
        opens(mail_user.account(starttls=True, port=mail_user.server.port))


def test_an_unknown_host(monkeypatch):
    def no_such_name(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    with pytest.raises(Offline, match="Cannot find the server"):
        opens(Account("a@example.org", "imap.example.invalid", password_command="echo x"))


def test_never_signs_in_where_starttls_has_been_stripped(mail_user, monkeypatch):
    monkeypatch.setattr(tls.IMAPClient, "has_capability", lambda _, name: name != "STARTTLS")
    with pytest.raises(BadCertificate, match="offers no encryption"):
        opens(mail_user.account(starttls=True))
    assert mail_user.address not in mail_user.server.log()


@pytest.mark.parametrize("starttls", [False, True])
def test_an_unknown_certificate_is_refused_until_it_is_trusted(mail_user, new_user, home, starttls):
    account = mail_user.account(ca_file="", starttls=starttls)
    with pytest.raises(BadCertificate) as caught:
        add_account(home, account, Secrets())
    assert caught.value.can_trust
    assert mail_user.address not in mail_user.server.log()

    trusting, fingerprint = tls.trusting_its_certificate(account)
    assert len(fingerprint.split(":")) == 32
    add_account(home, trusting, Secrets())
    assert opens(home.settings().accounts[0])

    elsewhere = new_user("gmail").account(ca_file="", starttls=starttls, certificate=trusting.certificate)
    with pytest.raises(BadCertificate, match="another certificate"):
        opens(elsewhere)


def test_the_systems_authorities_are_trusted(mail_user, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", mail_user.server.ca_file)
    assert opens(mail_user.account(ca_file=""))
    assert opens(mail_user.account(ca_file="", starttls=True))


def test_a_self_signed_certificate_like_proton_bridges(tmp_path):
    server, key, certificate = Dovecot(), tmp_path / "key.pem", tmp_path / "cert.pem"
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (server.folder / "server.pem").write_text(key.read_text() + certificate.read_text())
    with server:
        account = server.new_user().account(starttls=True, ca_file="")
        assert opens(tls.trusting_its_certificate(account)[0])
        assert opens(replace(account, ca_file=str(certificate)))


def test_a_trusted_certificate_does_not_vouch_for_others(mail_user):
    authority = (mail_user.server.folder / "ca.pem").read_text()
    with pytest.raises(BadCertificate, match="another certificate"):
        opens(mail_user.account(ca_file="", certificate=authority))


def test_a_certificate_for_another_name():
    with Dovecot(certificate_for="imap.example.org") as server, pytest.raises(BadCertificate) as caught:
        opens(server.new_user().account())
    assert "another name" in str(caught.value)
    assert not caught.value.can_trust


def test_a_missing_or_senseless_certificate_file(mail_user, tmp_path):
    with pytest.raises(BadCertificate, match="does not exist"):
        opens(mail_user.account(ca_file=str(tmp_path / "ca.pem")))
    (tmp_path / "ca.pem").write_text("not a certificate")
    with pytest.raises(BadCertificate, match="PEM"):
        opens(mail_user.account(ca_file=str(tmp_path / "ca.pem")))


def test_debug_logging_shows_neither_password_nor_mail(mail_user, caplog):
    mail_user.load([b"Subject: private\n\nconfidential words\n"])
    with caplog.at_level(logging.DEBUG), connect(mail_user.account(), Secrets()) as client:
        client.select_folder("INBOX", readonly=True)
        assert b"confidential" in client.fetch([1], ["BODY.PEEK[]"])[1][b"BODY[]"]
    assert "confidential" not in caplog.text
    assert mail_user.password not in caplog.text


def test_adding_checks_the_server_before_it_asks(mail_user, home):
    asked = []
    with pytest.raises(Offline):
        add_account(
            home, mail_user.account(port=free_ports(1)[0], password_command=""), Secrets(asked.append)
        )
    assert asked == []


def test_adding_checks_that_inbox_opens(mail_user, proxy, home):
    proxy.refuse("EXAMINE", "BAD User is authenticated but not connected.")
    with pytest.raises(HamwiseError, match="would not open Inbox"):
        add_account(home, mail_user.account(port=proxy.port), Secrets())
    assert home.settings().accounts == ()


def test_signing_in_again_keeps_choices_and_drops_the_old_secret(mail_user, home, memory_keyring):
    first = mail_user.account(password_command="", move=False, junk_folder="Archive")
    add_account(home, first, Secrets(), mail_user.password)
    assert mail_user.password not in home.settings_path.read_text()
    again = replace(mail_user.account(starttls=True), address=mail_user.address.upper())
    add_account(home, again, Secrets())
    (saved,) = home.settings().accounts
    assert (saved.address, saved.starttls, saved.move, saved.junk_folder) == (
        first.address,
        True,
        False,
        "Archive",
    )
    assert memory_keyring.passwords == {}


def test_one_mailbox_cannot_be_added_under_two_addresses(mail_user, home):
    add_account(home, mail_user.account(), Secrets())
    alias = replace(mail_user.account(user=mail_user.address), address="alias@example.org")
    with pytest.raises(HamwiseError, match="already been added"):
        add_account(home, alias, Secrets())


def test_microsoft_is_never_sent_a_password(home):
    account = Account("a@outlook.com", provider_of_address("a@outlook.com").host)
    with pytest.raises(NeedsSignIn, match="browser"):
        add_account(home, account, Secrets(), "password")


@pytest.mark.parametrize("inbox", ["", "INBOX", "Inbox"])
def test_adds_a_maildir_by_its_absolute_path(home, tmp_path, monkeypatch, inbox):
    for part in ("cur", "new", "tmp"):
        (tmp_path / "Mail" / inbox / part).mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert add_account(home, Account("a@example.org", maildir="Mail"), Secrets()).maildir == str(
        tmp_path / "Mail"
    )


def test_refuses_what_is_no_maildir(home, tmp_path):
    with pytest.raises(HamwiseError, match="not a Maildir"):
        add_account(home, Account("a@example.org", maildir=str(tmp_path)), Secrets())
    with pytest.raises(HamwiseError, match="No such file"):
        add_account(home, Account("a@example.org", maildir=str(tmp_path / "missing")), Secrets())
