"""A TLS proxy on loopback in front of a throwaway Dovecot, which counts traffic and injects faults."""

import queue
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from tests.support.mail_user import HOST

_COMMAND = re.compile(rb"([^\s*+]+) ((?:UID )?[A-Za-z]+)\b")
_LITERAL = re.compile(rb"\{(\d+)\+?\}\r\n$")
# Dovecot carries these out even when it does not advertise them. Other servers do not.
_NEEDS = {
    r"(UID )?MOVE ": "MOVE",
    r"UID EXPUNGE ": "UIDPLUS",
    r"IDLE": "IDLE",
    r"ID ": "ID",
    r"UNSELECT": "UNSELECT",
    r"NAMESPACE": "NAMESPACE",
    r"ENABLE ": "ENABLE",
    r"(UID )?SEARCH RETURN": "ESEARCH",
    r"(UID FETCH|UID SEARCH|SELECT|EXAMINE|STATUS) .*(CHANGEDSINCE|MODSEQ|CONDSTORE)": "CONDSTORE",
}


@dataclass
class _Fault:
    pattern: str
    skip: int
    times: float
    kind: str
    detail: str | Callable[[], object] = ""


class Proxy:
    """`with Proxy(user.server) as proxy: account = user.account(port=proxy.port)`.

    A fault's `pattern` is a regular expression matched at the start of a command without its tag, such
    as "UID MOVE"; an empty one matches every command. It lets `skip` matches pass, then strikes `times`.
    A command that the server's profile does not advertise is refused and listed in `unadvertised`.
    """

    def __init__(self, server, delay=0.0):
        self.server, self.delay = server, delay  # seconds each way
        self.commands, self.unadvertised = [], []
        self.bytes_down = self.connections = self.faults_struck = 0
        self.offline = False  # True: hang up on every new connection
        self.rewrite_command = self.rewrite_reply = lambda line: line  # bytes to bytes, literals apart
        self._faults, self._links = [], []
        self._context = server.server_context()
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        _start(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)
        self.disconnect()

    @property
    def round_trips(self):
        return len(self.commands)

    def reset(self):
        """Remove every fault and start counting afresh."""
        self._faults, self.commands, self.offline = [], [], False
        self.bytes_down = self.connections = self.faults_struck = 0

    def drop_before(self, pattern="", skip=0, times=1):
        """The connection ends and the server never sees the command."""
        self._faults.append(_Fault(pattern, skip, times, "drop before"))

    def drop_after(self, pattern="", skip=0, times=1):
        """The server carries the command out, and the connection ends before the client hears of it."""
        self._faults.append(_Fault(pattern, skip, times, "drop after"))

    def refuse(self, pattern, reply, skip=0, times=float("inf")):
        """Answer in the server's place, for example "NO [UNAVAILABLE] Try later"."""
        self._faults.append(_Fault(pattern, skip, times, "refuse", reply))

    def over_quota(self):
        self.refuse("(UID )?(MOVE|COPY)|APPEND", "NO [OVERQUOTA] Quota exceeded (mailbox for user is full)")

    def throttle(self, pattern="UID FETCH", skip=0, times=1, milliseconds=100):
        reply = f"BAD Request is throttled. Suggested Backoff Time: {milliseconds} milliseconds"
        self.refuse(pattern, reply, skip, times)

    def before(self, pattern, action, skip=0, times=1):
        """Call `action()` just before the server sees the command: to race another client, or to kill."""
        self._faults.append(_Fault(pattern, skip, times, "call", action))

    def go_silent(self):
        """The open connections stay open and carry nothing more, as after a laptop's sleep."""
        for link in self._links:
            link.silent = True

    def disconnect(self, farewell=""):
        """End the open connections, with "* BYE farewell" if there is one."""
        while self._links:
            self._links.pop().end(f"* BYE {farewell}\r\n".encode() if farewell else b"")

    def wait_for(self, pattern, count=1, seconds=30):
        deadline = time.monotonic() + seconds
        while sum(bool(re.match(pattern, command)) for command in list(self.commands)) < count:
            assert time.monotonic() < deadline, f"No {pattern} after {self.commands[-10:]}"
            time.sleep(0.01)

    def advertises(self, capability):
        advertised = self.server.profile.capabilities.split()
        return not advertised or capability in advertised

    def fault_for(self, command):
        for pattern, capability in _NEEDS.items():
            if not self.advertises(capability) and re.match(pattern, command):
                self.unadvertised.append(command)
                return _Fault(pattern, 0, 1, "refuse", "BAD Unknown command")
        for fault in self._faults:
            if fault.times > 0 and re.match(fault.pattern, command):
                fault.skip -= 1
                if fault.skip < 0:
                    fault.times -= 1
                    self.faults_struck += 1
                    return fault
        return None

    def _accept(self):
        with suppress(OSError):
            while True:
                _start(self._serve, self._listener.accept()[0])

    def _serve(self, plain):
        self.connections += 1
        with suppress(OSError), plain:
            if not self.offline:
                plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                time.sleep(4 * self.delay)  # the handshakes of TCP and TLS
                link = _Link(self, self._context.wrap_socket(plain, server_side=True))
                self._links.append(link)
                link.run()


class _Link:
    """One client's connection."""

    def __init__(self, proxy, client):
        self.proxy, self.client, self.silent = proxy, client, False
        self.upstream = socket.create_connection((HOST, proxy.server.starttls_port))
        self.upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.up, self.down = queue.SimpleQueue(), queue.SimpleQueue()
        self.last_tag = b""  # set: say nothing more, and hang up once the server has answered this tag

    def run(self):
        _start(self._deliver, self.up, self.upstream)
        _start(self._deliver, self.down, self.client)
        _start(self._pump, self.upstream, self._reply)
        self._pump(self.client, self._command)

    def end(self, farewell=b""):
        self._send(self.down, farewell)
        self._send(self.down, None)
        self._send(self.up, None)

    def _send(self, line, data):
        line.put((time.monotonic() + self.proxy.delay, data))

    def _deliver(self, line, target):
        with suppress(OSError):
            while True:
                due, data = line.get()
                if (wait := due - time.monotonic()) > 0:
                    time.sleep(wait)
                if data is None:
                    break
                target.sendall(data)
        _hang_up(target)

    def _pump(self, source, handle):
        with suppress(OSError, ValueError), source.makefile("rb") as stream:
            while (line := stream.readline()) and (self.silent or handle(line, stream)):
                pass
        if not self.silent or source is self.client:
            self.end()

    def _command(self, line, stream):
        proxy = self.proxy
        if found := _COMMAND.match(line):
            tag, name = found[1], found[2].decode().upper()
            command = name if name == "LOGIN" else name + line[found.end() :].decode("latin-1").rstrip()
            proxy.commands.append(command)
            match proxy.fault_for(command):
                case _Fault(kind="drop before"):
                    return False
                case _Fault(kind="drop after"):
                    self.last_tag = tag
                case _Fault(kind="refuse", detail=reply):
                    self._send(self.down, tag + f" {reply}\r\n".encode())
                    return True
                case _Fault(kind="call", detail=action):
                    action()
        self._send(self.up, proxy.rewrite_command(line))
        if literal := _LITERAL.search(line):
            self._send(self.up, stream.read(int(literal[1])))
            self._send(self.up, stream.readline())
        return True

    def _reply(self, line, stream):
        if self.last_tag and line.startswith((self.last_tag + b" ", b"+")):
            return False
        if not self.proxy.advertises("UIDPLUS"):
            line = re.sub(rb"\[(COPYUID|APPENDUID) [^]]*\] ", b"", line)
        data = self.proxy.rewrite_reply(line)
        if literal := _LITERAL.search(line[-24:]):
            data += stream.read(int(literal[1]))
        if not self.last_tag:
            self.proxy.bytes_down += len(data)
            self._send(self.down, data)
        return True


def _start(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _hang_up(connection):
    with suppress(OSError):
        socket.socket.shutdown(connection, socket.SHUT_RDWR)
    connection.close()
