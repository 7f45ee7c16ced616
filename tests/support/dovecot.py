"""A throwaway Dovecot on loopback. One server holds many users, so each test takes a new user."""

import grp
import itertools
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import trustme

from tests.support.mail_user import HOST, MailUser
from tests.support.profiles import PROFILES

_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
ssl = yes
auth_mechanisms = {mechanisms}
auth_failure_delay = 0
mail_fsync = never
mail_max_userip_connections = 100
first_valid_uid = 1
{capabilities}
{unprivileged}
namespace inbox {{
  inbox = yes
  prefix = {prefix}
  separator = {separator}
{mailboxes}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
    ssl = yes
  }}
}}
"""

# Dovecot 2.4 renamed these settings.
_BY_VERSION = {
    "2.3": """
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
mail_location = maildir:~
passdb {{
  driver = passwd-file
  mechanisms = plain login
  args = {folder}/users/%u
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={folder}/mail/%u allow_all_users=yes
}}
service imap-login {{
  service_count = 0
}}
""",
    "2.4": """dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {folder}/server.pem
ssl_server_key_file = {folder}/server.pem
mail_driver = maildir
mail_path = {folder}/mail/%{{user}}
passdb passwd-file {{
  passwd_file_path = {folder}/users/%{{user}}
}}
userdb static {{
  allow_all_users = yes
  fields {{
    uid = {uid}
    gid = {gid}
    home = {folder}/mail/%{{user}}
  }}
}}
service imap-login {{
  restart_request_count = unlimited
}}
""",
}
_OAUTH = {
    "2.3": "passdb {{\ndriver = oauth2\nmechanisms = xoauth2\nargs = {folder}/oauth.conf\n}}\n",
    "2.4": "oauth2 {{\n!include {folder}/oauth.conf\n}}\n",
}
_INTROSPECTION = """
introspection_mode = post
introspection_url = {url}
username_attribute = email
active_attribute = active
active_value = true
"""


@cache
def _program():
    """Its path, and which of the two kinds of configuration it reads."""
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin:/usr/local/sbin")
    if not program:
        raise RuntimeError("These tests need Dovecot. On Debian or Ubuntu, install dovecot-imapd.")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return program, "2.3" if version.startswith("2.3") else "2.4"


def free_ports(count):
    sockets = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports


class Dovecot:
    """`with Dovecot("gmail") as server: user = server.new_user()`.

    `port` speaks TLS at once and `starttls_port` after STARTTLS. `ca_file` vouches for both.
    With `introspection_url` the server also accepts XOAUTH2 and checks tokens there.
    """

    def __init__(self, profile="dovecot", introspection_url="", certificate_for=HOST):
        self.profile = PROFILES[profile] if isinstance(profile, str) else profile
        self.folder = Path(tempfile.mkdtemp(prefix="dovecot", dir="/tmp"))  # socket paths must be short
        self.folder.chmod(0o755)
        self.ca_file = str(self.folder / "ca.pem")
        self.port, self.starttls_port = free_ports(2)
        self.owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self._numbers = itertools.count(1)
        self._users = []
        self._process = None

        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(certificate_for)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        (self.folder / "users").mkdir()
        self.make_folder(self.folder / "mail")
        (self.folder / "dovecot.conf").write_text(self._config(introspection_url), encoding="utf-8")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.release_users()
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        command = [_program()[0], "-F", "-c", str(self.folder / "dovecot.conf")]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection((HOST, self.starttls_port)).close()
                return
            except ConnectionRefusedError:
                time.sleep(0.01)
        self.stop()
        raise RuntimeError(f"Dovecot did not start:\n{self.log()}")

    def signal_stop(self):
        self._process.terminate()

    def stop(self):
        self.signal_stop()
        self._process.wait(30)

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def new_user(self, address="", password="correct horse"):
        """A user with this profile's folders, all empty."""
        user = MailUser(self, address or f"user{next(self._numbers)}@example.org", password)
        self._users.append(user)
        return user

    def release_users(self):
        while self._users:
            self._users.pop().close()

    def server_context(self):
        """For a proxy or web server that shows the same certificate."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / "server.pem")
        return context

    def make_folder(self, path):
        path.mkdir(exist_ok=True)
        os.chown(path, self.owner.pw_uid, self.owner.pw_gid)

    def _config(self, introspection_url):
        profile, version = self.profile, _program()[1]
        template, unprivileged = _BY_VERSION[version] + _CONFIG, ""
        if os.geteuid() != 0:
            unprivileged = (
                f"default_internal_user = {self.owner.pw_name}\ndefault_login_user = {self.owner.pw_name}\n"
                f"default_internal_group = {grp.getgrgid(self.owner.pw_gid).gr_name}"
            )
        if introspection_url:
            (self.folder / "oauth.conf").write_text(_INTROSPECTION.format(url=introspection_url))
            template += _OAUTH[version]
        mailboxes = "\n".join(
            f'mailbox "{name.removeprefix(profile.prefix)}" {{\nspecial_use = {use}\n}}'
            for name, use in profile.folders().items()
            if use
        )
        return template.format(
            folder=self.folder,
            host=HOST,
            port=self.port,
            starttls_port=self.starttls_port,
            uid=self.owner.pw_uid,
            gid=self.owner.pw_gid,
            mechanisms="plain login xoauth2" if introspection_url else "plain login",
            capabilities=profile.capabilities and f"imap_capability = {profile.capabilities}",
            prefix=profile.prefix,
            separator=profile.separator,
            mailboxes=mailboxes,
            unprivileged=unprivileged,
        )
