from dataclasses import replace

import keyring
import keyring.backends.fail
import keyring.errors
import pytest

from hamwise_plugin.accounts import NeedsSignIn, Secrets, connect, password_command, system_keyring
from hamwise_plugin.settings import Account

ACCOUNT = Account("a@example.org", "imap.example.org")


def test_the_keyring_outlasts_the_process_until_the_account_is_forgotten(memory_keyring):
    assert Secrets().remember(ACCOUNT, "secret")
    assert Secrets().get(ACCOUNT) == "secret"
    Secrets().forget(ACCOUNT)
    assert memory_keyring.passwords == {}
    with pytest.raises(NeedsSignIn, match="no password"):
        Secrets().get(ACCOUNT)


@pytest.mark.parametrize("change", [{"host": "imap.elsewhere.example"}, {"port": 1993}, {"user": "b"}])
def test_a_secret_goes_only_to_the_server_it_was_given_for(change):
    secrets = Secrets()
    secrets.remember(ACCOUNT, "secret")
    assert secrets.stored(replace(ACCOUNT, **change)) is None


def test_a_plain_text_keyring_is_never_used(memory_keyring, monkeypatch):
    monkeypatch.setattr(type(memory_keyring), "priority", 0.5)
    secrets = Secrets()
    assert not secrets.has_keyring()
    assert not secrets.remember(ACCOUNT, "secret")
    assert secrets.get(ACCOUNT) == "secret"
    assert memory_keyring.passwords == {}


def test_a_locked_keyring_is_named(memory_keyring, monkeypatch):
    def locked(*_):
        raise keyring.errors.KeyringLocked

    monkeypatch.setattr(memory_keyring, "get_password", locked)
    monkeypatch.setattr(memory_keyring, "set_password", locked)
    with pytest.raises(NeedsSignIn, match="keyring is locked"):
        Secrets().get(ACCOUNT)
    assert not Secrets().remember(ACCOUNT, "secret")


def test_a_long_secret_is_split_where_the_keyring_is_small(memory_keyring, monkeypatch):
    monkeypatch.setattr(system_keyring, "PIECE_LENGTH", 4)
    for secret in ("0123456789", "01234567", "012"):
        Secrets().remember(ACCOUNT, secret)
        assert Secrets().get(ACCOUNT) == secret
    assert list(memory_keyring.passwords.values()) == ["012"]


def test_without_a_keyring_it_asks_once(mail_user):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    answers = iter(["wrong", mail_user.password])
    secrets, account = Secrets(lambda _: next(answers)), mail_user.account(password_command="")
    with pytest.raises(NeedsSignIn):
        connect(account, secrets)
    for _ in range(2):
        assert connect(account, secrets).logout()


def test_a_typed_password_reaches_the_keyring_only_once_it_works(mail_user, memory_keyring):
    account = mail_user.account(password_command="")
    with pytest.raises(NeedsSignIn):
        connect(account, Secrets(lambda _: "wrong"))
    assert memory_keyring.passwords == {}
    connect(account, Secrets(lambda _: mail_user.password)).logout()
    assert list(memory_keyring.passwords.values()) == [mail_user.password]


def test_the_command_runs_once_and_again_when_the_password_has_changed(mail_user, tmp_path, memory_keyring):
    store, runs = tmp_path / "store", tmp_path / "runs"
    secrets, account = Secrets(), mail_user.account(password_command=f"echo >> {runs}; cat {store}")
    store.write_text("earlier")
    assert secrets.get(account) == "earlier"
    store.write_text(mail_user.password)
    for _ in range(3):
        connect(account, secrets).logout()
    assert runs.read_text().count("\n") == 2
    assert memory_keyring.passwords == {}


@pytest.mark.parametrize(
    "saved",
    [
        "pä ss".encode(),
        "pä ss\r\n".encode("utf-8-sig"),
        "pä ss\nuser: me\n".encode(),
        "pä ss\r\n".encode("utf-16"),
    ],
)
def test_the_password_is_the_first_line_however_it_was_saved(tmp_path, saved):
    (tmp_path / "store").write_bytes(saved)
    assert password_command.run_password_command(f"cat {tmp_path}/store") == "pä ss"


@pytest.mark.parametrize(
    ("command", "cause"),
    [("echo hunter2; echo locked >&2; exit 3", r"status 3 \(locked\)"), ("true hunter2", "printed nothing")],
)
def test_a_failing_command_is_explained_without_its_secret(command, cause):
    with pytest.raises(NeedsSignIn, match=cause) as caught:
        password_command.run_password_command(command)
    assert "hunter2" not in str(caught.value)


def test_a_command_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(password_command, "TIMEOUT_SECONDS", 0.05)
    with pytest.raises(NeedsSignIn, match="did not finish"):
        password_command.run_password_command("exec sleep 30")
