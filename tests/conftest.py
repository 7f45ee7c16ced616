"""Keeps every test away from the user's files, keyring, screen and network."""

import ipaddress
import os
import sys
from pathlib import Path

import keyring
import keyring.backend
import keyring.errors
import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Processes that a test starts find no keyring, like a machine without a desktop.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["no_proxy"] = "*"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Each module of tests/support that defines a fixture offers it to every test.
pytest_plugins = [
    f"tests.support.{path.stem}"
    for path in sorted(Path(__file__).with_name("support").glob("*.py"))
    if "@pytest.fixture" in path.read_text(encoding="utf-8")
]

_outside_hosts = []


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


def _refuse_outside_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not _is_loopback(host):
        _outside_hosts.append(host)
        raise OSError(f"Tests may only reach loopback, not {host}")


sys.addaudithook(_refuse_outside_hosts)


@pytest.fixture(autouse=True)
def _loopback_only():
    """Fails the test even where the product handled the refusal."""
    yield
    hosts = _outside_hosts.copy()
    _outside_hosts.clear()
    assert not hosts, f"The test tried to reach {hosts}"


@pytest.fixture(scope="session", autouse=True)
def _scratch_home_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _move_home(monkeypatch, tmp_path_factory.mktemp("user"))
        yield


@pytest.fixture(autouse=True)
def _scratch_home(tmp_path_factory, monkeypatch):
    _move_home(monkeypatch, tmp_path_factory.mktemp("user"))


def _move_home(monkeypatch, folder):
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("HAMWISE_HOME", str(folder / "hamwise"))
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        if self.passwords.pop((service, username), None) is None:
            raise keyring.errors.PasswordDeleteError(username)


@pytest.fixture(autouse=True)
def memory_keyring():
    backend = MemoryKeyring()
    keyring.set_keyring(backend)
    return backend
