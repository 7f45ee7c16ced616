"""account add, list and remove."""

import mailbox

import pytest

from hamwise_plugin.accounts.providers import provider_of_address
from tests.support.command import objects
from tests.support.dovecot import free_ports


def listed(hamwise):
    return objects(hamwise("account", "list", "--json"))


def test_add_list_and_remove(hamwise, account):
    mailbox = f"127.0.0.1:{account.server.port}"
    assert listed(hamwise) == [
        {"address": account.address, "mailbox": mailbox, "sign_in": "command", "spam": "move"}
    ]
    assert "again" in hamwise("account", "add", account.address).stdout  # with the server it already has
    assert mailbox in hamwise("account", "list").stdout

    hamwise("account", "remove", account.address.upper())

    (status,) = objects(hamwise("status", "--json"))
    assert (status["accounts"], status["ham"], status["spam"]) == ([], 0, 0)
    assert (account.count(), account.count(account.junk)) == (30, 30)
    assert "no account" in hamwise("account", "remove", account.address, status=1).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--password-command", "echo wrong"], "refused the password"),
        (["--password-command", "false"], "password command failed"),
        (["--ca-file", ""], "--ca-file"),
        (["--ca-file", "missing.pem"], "does not exist"),
        (["--port", "CLOSED"], "refused the connection"),
    ],
)
def test_a_failure_is_one_line_and_saves_nothing(hamwise, mail_user, change, cause):
    change = [free_ports(1)[0] if word == "CLOSED" else word for word in change]
    (line,) = hamwise("account", "add", *mail_user.add_arguments(), *change, status=1).stderr.splitlines()
    assert cause in line
    assert listed(hamwise) == []


def test_starttls(hamwise, mail_user):
    hamwise(
        "account", "add", *mail_user.add_arguments(), "--starttls", "--port", mail_user.server.starttls_port
    )
    assert "first pass" in hamwise("sync").stdout


def test_maildir(hamwise, tmp_path):
    assert (
        "not a Maildir" in hamwise("account", "add", "me@example.org", "--maildir", tmp_path, status=1).stderr
    )
    mailbox.Maildir(tmp_path / "Mail")
    hamwise("account", "add", "me@example.org", "--maildir", tmp_path / "Mail", "--only-flag")
    assert listed(hamwise)[0]["spam"] == "flag"
    assert "first pass" in hamwise("sync").stdout


def test_the_providers_steps_come_before_the_password(at_terminal, new_user):
    user = new_user(address="steps@gmail.com")
    status, screen = at_terminal(
        "account", "add", *user.add_arguments()[:-2], answers=[("Password for", user.password)]
    )
    assert status == 0
    assert screen.index(provider_of_address(user.address).steps[0]) < screen.index("Password for")
    assert user.password not in screen
    assert "no system keyring" in screen


def test_without_a_keyring_each_run_needs_the_password(hamwise, mail_user):
    hamwise("account", "add", *mail_user.add_arguments()[:-2], stdin=f"{mail_user.password}\r\n")
    assert "no password" in hamwise("sync", status=1).stderr
    hamwise("sync", stdin=mail_user.password)


@pytest.mark.parametrize(("answer", "expected"), [("y", 0), ("", 1)])
def test_a_local_servers_certificate_is_trusted_only_on_a_yes(
    hamwise, at_terminal, mail_user, answer, expected
):
    arguments = [*mail_user.add_arguments(), "--ca-file", ""]
    status, screen = at_terminal("account", "add", *arguments, answers=[("[y/N]", answer)])
    assert "SHA-256" in screen
    assert status == expected
    hamwise("sync", status=expected)


def test_oauth(hamwise, start_hamwise, oauth_user, token_server, system_keyring, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    for name in ("authorize_url", "token_url", "scope"):
        monkeypatch.setenv(f"HAMWISE_OAUTH_{name.upper()}", getattr(token_server.client, name))
    arguments = ["account", "add", *oauth_user.add_arguments()[:-2], "--oauth"]
    assert "--client-id" in hamwise(*arguments, status=1).stderr

    adding = start_hamwise(*arguments, "--client-id", token_server.client.client_id)
    token_server.browse(next(line for line in adding.stderr if line.startswith(token_server.url)).strip())

    assert adding.wait(60) == 0
    assert "first pass" in hamwise("sync").stdout
    assert token_server.refreshes() == 1
