"""A real Thunderbird on a virtual screen, driven through Marionette, that can reach only loopback."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from base64 import b64decode
from contextlib import ExitStack, suppress
from pathlib import Path

from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette

from tests.support.dovecot import Dovecot, free_ports
from tests.support.mail_user import HOST

PATIENCE = 180  # seconds; only a failing test waits this long
_PAGE_CLOSED = re.compile("after context unloaded|while context is inactive")

_PREFERENCES = {
    "app.update.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "mail.accounthub.enabled": False,
    "mail.biff.play_sound": False,
    "mail.biff.show_alert": False,
    "mail.inappnotifications.enabled": False,
    "mail.provider.suppress_dialog_on_startup": True,
    "mail.rights.version": 1,
    "mail.shell.checkDefaultClient": False,
    "mail.spotlight.firstRunDone": True,
    "mailnews.database.global.indexer.enabled": False,
    "mailnews.start_page.enabled": False,
    "mailnews.start_page_override.mstone": "ignore",
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.forceResolve": HOST,  # whatever is left of its calls home ends on this machine
    "network.manage-offline-status": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "offline.autoDetect": False,
    "offline.startup_state": 3,  # offline until it has the passwords, or it would stop to ask for them
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}

# Names for every script: the windows, folders by "server/name", and messages by subject.
_PRELUDE = """
const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const main = Services.wm.getMostRecentWindow("mail:3pane");
const pane = main.document.getElementById("tabmail").currentAbout3Pane;
const folder = path => MailServices.accounts.getIncomingServer(path.split("/")[0]).rootFolder.subFolders
    .find(one => one.name.toLowerCase() == path.split("/")[1].toLowerCase());
const header = (path, subject) => [...folder(path).messages].find(one => one.mime2DecodedSubject == subject);
const reader = () => pane.messageBrowser.contentWindow;
"""


def wait_for(condition, what):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


class DovecotWithPop(Dovecot):
    def _config(self, introspection_url):
        (self.pop_port,) = free_ports(1)
        listeners = f"inet_listener pop3 {{\nport = {self.pop_port}\n}}\ninet_listener pop3s {{\nport = 0\n}}"
        pop = f"protocols = imap pop3\nservice pop3-login {{\nchroot =\n{listeners}\n}}\n"
        return super()._config(introspection_url) + pop


class Thunderbird:
    """`with Thunderbird(folder, servers) as thunderbird`, where `folder` serves as the user's home.

    `servers` maps a short name to (type, port, user), with the type "imap" or "pop3".
    """

    def __init__(self, folder, servers):
        self.folder, self.servers = folder, servers
        self.environment = {**os.environ, "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"}
        for name in ("WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):  # keep off the real desktop
            self.environment.pop(name, None)

    def __enter__(self):
        for program in ("thunderbird", "Xvfb"):
            if not shutil.which(program):
                raise RuntimeError("These tests need Debian's packages thunderbird and xvfb.")
        with ExitStack() as self._stack:
            screen = self._start(
                "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"
            )
            self.environment["DISPLAY"] = f":{int(screen.stdout.readline())}"
            (port,) = free_ports(1)
            profile = self._write_profile(port)
            options = ["--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile]
            with (self.folder / "thunderbird.log").open("ab") as log:
                self.process = self._start("thunderbird", *options, stdout=log, stderr=log)
            self.client = Marionette(HOST, port, socket_timeout=2 * PATIENCE)
            self.client.raise_for_port(timeout=PATIENCE)
            self.client.start_session()
            self._stack.callback(self._disconnect)
            self.client.timeout.script = PATIENCE
            self.client.set_context("chrome")
            ready = (
                'return !!window.document.getElementById("tabmail")?.currentAbout3Pane?.folderTree?.rowCount'
            )
            wait_for(lambda: self.client.execute_script(ready, sandbox="system"), "the main window")
            self.run("main.moveTo(0, 0); main.resizeTo(1280, 800);")
            for name, (_, _, user) in self.servers.items():
                self.run(
                    "MailServices.accounts.getIncomingServer(name).password = word",
                    name=name,
                    word=user.password,
                )
            self.run("Services.io.offline = false")
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, script, **values):
        """Runs the body of an async function with Thunderbird's own privileges, and returns its result."""
        names = "".join(f"const {name} = {json.dumps(value)};" for name, value in values.items())
        return self.client.execute_script(
            f"return (async () => {{{_PRELUDE}{names}{script}}})()", sandbox="system"
        )

    def install(self, addon):
        Addons(self.client).install(str(addon), temp=False)

    def fetch(self, path, until, what):
        """Clicks Get Messages now and then until a condition holds, since a busy Thunderbird drops clicks."""
        script = """
            const server = folder(path).server;
            if (server.type == "imap") folder(path).updateFolder(null);
            else if (!server.serverBusy) server.getNewMessages(folder(path), null, null);
        """
        next_click = 0

        def done():
            nonlocal next_click
            if time.monotonic() > next_click:
                self.run(script, path=path)
                next_click = time.monotonic() + 3
            return until()

        wait_for(done, what)

    def download(self, path, *subjects):
        self.fetch(path, lambda: set(subjects) <= set(self.subjects(path)), f"{subjects} in {path}")

    def discover(self, server, *names):
        """Has Thunderbird list a server's folders."""
        self.run("MailServices.accounts.getIncomingServer(server).performExpand(null)", server=server)
        for name in names:
            wait_for(lambda: self.run("return !!folder(path)", path=f"{server}/{name}"), name)  # noqa: B023

    def subjects(self, path):
        return self.run(
            "return [...folder(path)?.messages ?? []].map(one => one.mime2DecodedSubject)", path=path
        )

    def select(self, path, *subjects):
        """Selects messages in the list. A single one opens in the reading pane."""
        self.run("if (pane.gFolder != folder(path)) pane.displayFolder(folder(path).URI)", path=path)
        script = """
            const rows = subjects.map(one => header(path, one))
                .map(one => one ? pane.gDBView?.findIndexOfMsgHdr(one, true) : -1);
            if (!rows.every(row => row >= 0 && row < pane.gDBView.rowCount)) return false;
            pane.threadTree.selectedIndices = rows;
            return true;
        """
        wait_for(lambda: self.run(script, path=path, subjects=subjects), f"{subjects} in {path}")

    def wait_until_open(self, subject):
        script = "return reader().gMessage?.mime2DecodedSubject == subject && !!reader().msgLoaded"
        wait_for(lambda: self.run(script, subject=subject), f"{subject} to open")

    def in_message(self, script):
        """Runs the body of a function in the open message, where `document` and `banner` are defined."""
        return self.run(
            """
            const { document, CSS } = reader().getMessagePaneBrowser().contentWindow;
            const banner = document.querySelector("hamwise-banner")?.openOrClosedShadowRoot;
            """
            + script
        )

    def banner(self):
        """The open message's banner as [verdict, reason], or None."""
        return self.in_message(
            'return banner ? [...banner.querySelectorAll("b, span")].map(one => one.textContent) : null'
        )

    def choose(self, place, label):
        """Picks an entry of the add-on's menu in the "toolbar", the message's "header" or the "list"."""
        script = """
            const pages = [main.document, pane.document, reader().document];
            const open = pages.flatMap(page => [...page.querySelectorAll("menupopup")])
                .filter(popup => popup.state == "open");
            const ours = open.flatMap(popup => [...popup.children]).filter(one => one.id.includes("hamwise"));
            const entry = ours.find(one => one.getAttribute("label") == label);
            if (entry) entry.parentNode.activateItem(entry);
            else if (ours.length) ours[0].openMenu?.(true);
            else if (open.length) open[0].hidePopup();
            else if (place == "toolbar") main.document.querySelector("#unifiedToolbar [extension]")?.click();
            else if (place == "header") pages[2].querySelector("[id$=Action-toolbarbutton]")?.openMenu(true);
            else pane.threadTree.getRowAtIndex(pane.threadTree.selectedIndex)
                ?.dispatchEvent(new pane.MouseEvent("contextmenu", {bubbles: true, button: 2}));
            return !!entry;
        """
        wait_for(lambda: self.run(script, place=place, label=label), f"{label} in the {place}")

    def errors(self):
        """What the add-on has thrown since the last call. A message closed before its banner is no fault."""
        lines = self.run("""
            const lines = Services.console.getMessageArray().map(String);
            Services.console.reset();
            return lines;
        """)
        return [line for line in lines if "moz-extension://" in line and not _PAGE_CLOSED.search(line)]

    def kill_hosts(self):
        """Ends the Hamwise processes that this Thunderbird has started."""
        for listing in list(Path(f"/proc/{self.process.pid}/task").iterdir()):
            with suppress(FileNotFoundError, ProcessLookupError):  # threads and processes come and go
                for child in (listing / "children").read_text().split():
                    if re.search(rb"hamwise_desktop|host\.sh", Path(f"/proc/{child}/cmdline").read_bytes()):
                        os.kill(int(child), signal.SIGKILL)

    def screenshot(self, path):
        path.write_bytes(b64decode(self.client.screenshot()))

    def _start(self, *command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL):
        process = subprocess.Popen(
            command, stdout=stdout, stderr=stderr, env=self.environment, start_new_session=True
        )
        self._stack.enter_context(process)
        self._stack.callback(self._stop, process)
        return process

    def _stop(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)

    def _disconnect(self):
        self.client.delete_session(send_request=False)

    def _write_profile(self, port):
        preferences = _PREFERENCES | {"marionette.port": port}
        preferences["mail.accountmanager.accounts"] = ",".join(self.servers)
        for name, (kind, server_port, user) in self.servers.items():
            preferences |= {
                f"mail.account.{name}.server": name,
                f"mail.account.{name}.identities": name,
                f"mail.identity.{name}.useremail": user.address,
                f"mail.server.{name}.type": kind,
                f"mail.server.{name}.name": user.address,
                f"mail.server.{name}.hostname": HOST,
                f"mail.server.{name}.port": server_port,
                f"mail.server.{name}.userName": user.address,
                f"mail.server.{name}.login_at_startup": False,
                f"mail.server.{name}.check_new_mail": False,
                f"mail.server.{name}.using_subscription": False,
            }
        profile = self.folder / "profile"
        profile.mkdir(exist_ok=True)
        lines = (
            f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in preferences.items()
        )
        (profile / "user.js").write_text("".join(lines))
        return str(profile)
