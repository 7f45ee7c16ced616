import logging
import threading
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import keyring
import keyring.backends.fail
import pytest
import requests

from hamwise_plugin.accounts import NeedsSignIn, Offline, Secrets, connect
from hamwise_plugin.accounts.adding import add_account
from hamwise_plugin.accounts.discovery import discover
from hamwise_plugin.accounts.oauth_client import NoClientId, with_oauth
from hamwise_plugin.accounts.providers import providers
from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def account(oauth_user, token_server):
    return oauth_user.account(oauth=token_server.client, password_command="")


@pytest.fixture
def sign_in(home, account, token_server):
    def run(secrets=None, **details):
        return add_account(home, account, secrets or Secrets(), **{"browse": token_server.browse, **details})

    return run


def opens(account, secrets=None):
    with connect(account, secrets or Secrets()) as client:
        return b"UIDVALIDITY" in client.select_folder("INBOX", readonly=True)


def test_signs_in_as_with_google_and_refreshes_after_a_restart(home, token_server, sign_in, caplog, capfd):
    token_server.client_secret = "client-secret"
    with caplog.at_level(logging.DEBUG):
        sign_in(client_secret="client-secret")
        secrets = Secrets()
        assert opens(home.settings().accounts[0], secrets)
        assert opens(home.settings().accounts[0], secrets)
    assert token_server.refreshes() == 1
    written = home.settings_path.read_text() + caplog.text + "".join(capfd.readouterr())
    for secret in ["client-secret", *token_server.access_tokens, *token_server.refresh_tokens]:
        assert secret not in written


def test_two_processes_follow_a_rotating_refresh_token(account, token_server, sign_in):
    token_server.rotate, token_server.lifetime = True, 1
    window, command = Secrets(), Secrets()
    sign_in(window)
    for secrets in (window, command, window, command):
        assert opens(account, secrets)
    assert token_server.refreshes() == 4


def test_a_token_that_ends_early_is_refreshed(account, token_server, sign_in):
    sign_in(secrets := Secrets())
    token_server.access_tokens.clear()
    assert opens(account, secrets)
    assert token_server.refreshes() == 1


def test_an_expired_grant_is_tried_once_and_a_new_sign_in_mends_it(account, token_server, sign_in):
    token_server.client_secret = "client-secret"
    sign_in(client_secret="client-secret")
    token_server.refresh_tokens.clear()
    pages = []
    watching = Secrets(browse=pages.append)
    for _ in range(3):
        with pytest.raises(NeedsSignIn, match="expired"):
            opens(account, watching)
    assert (token_server.refreshes(), pages) == (1, [])
    sign_in()
    assert opens(account, watching)


@pytest.mark.parametrize(
    "page",
    [
        (503, {}, b"busy"),
        (200, {}, b"<html>Hotel Wi-Fi</html>"),
        (200, {}, b"{}"),
        (400, {}, b'{"error": "temporarily_unavailable"}'),
        (307, {"Location": "/elsewhere"}, b""),
    ],
)
def test_an_outage_does_not_end_the_grant(account, token_server, sign_in, page):
    sign_in()
    token_server.pages["/token"] = page
    with pytest.raises(Offline):
        opens(account)
    assert "/elsewhere" not in dict(token_server.requests)
    token_server.pages.clear()
    assert opens(account)


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("consent", False, "was not allowed"),
        ("client_secret", "needed", "client id or secret"),
        ("signs_in_as", "other@example.org", "choose that very account"),
    ],
)
def test_a_failed_sign_in_saves_nothing(home, token_server, sign_in, memory_keyring, setting, value, cause):
    setattr(token_server, setting, value)
    with pytest.raises(NeedsSignIn, match=cause):
        sign_in()
    assert (home.settings().accounts, memory_keyring.passwords) == ((), {})


def test_an_answer_with_another_state_is_ignored(account, token_server, sign_in):
    statuses = []

    def forge_then_browse(url):
        redirect = dict(parse_qsl(urlsplit(url).query))["redirect_uri"]
        for query in ("?code=stolen&state=guess", "/favicon.ico", "?code=stolen&state=%C3%A9"):
            statuses.append(requests.get(redirect + query, timeout=30).status_code)
        token_server.browse(url)

    sign_in(browse=lambda url: threading.Thread(target=forge_then_browse, args=(url,)).start())
    assert statuses == [400, 400, 400]
    assert opens(account)


def test_waiting_for_the_browser_can_be_cancelled(sign_in):
    cancel = threading.Event()
    with pytest.raises(NeedsSignIn, match="cancelled"):
        sign_in(browse=lambda _: cancel.set(), cancel=cancel)


def test_without_a_keyring_each_process_signs_in_for_itself(account, token_server, sign_in):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    sign_in()
    with pytest.raises(NeedsSignIn):
        opens(account)
    assert opens(account, Secrets(browse=token_server.browse))


def test_tokens_never_travel_in_the_clear(home, account):
    unsafe = replace(account, oauth=replace(account.oauth, token_url="http://login.example.org/token"))
    with pytest.raises(NeedsSignIn, match="https"):
        add_account(home, unsafe, Secrets(), browse=pytest.fail)


def test_the_client_id_is_the_users_own(monkeypatch):
    assert not any(provider.client_id for provider in providers())
    with pytest.raises(NoClientId, match="Google"):
        with_oauth(discover("a@gmail.com"))
    with pytest.raises(HamwiseError, match="knows no browser sign-in"):
        with_oauth(discover("a@icloud.com"), "mine")
    assert with_oauth(discover("a@firm.example", "imap.gmail.com"), " mine ").oauth.client_id == "mine"
    monkeypatch.setenv("HAMWISE_OAUTH_CLIENT_ID", "from-environment")
    client = with_oauth(discover("a@hotmail.com")).oauth
    assert (client.client_id, "offline_access" in client.scope) == ("from-environment", True)
