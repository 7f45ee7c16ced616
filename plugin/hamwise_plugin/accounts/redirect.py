"""The loopback web server to which the browser returns after signing in (RFC 8252 §7.3)."""

import hmac
import threading
import time
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

from hamwise_plugin.accounts.errors import NeedsSignIn

WAIT_SECONDS = 600
_PAGE = """<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>Hamwise</title><body style="font: 1.1rem system-ui; text-align: center; margin-top: 20vh"><p>{}</p>"""


class Redirect(ThreadingTCPServer):
    """Takes one answer that carries `state`. Threaded, because browsers leave spare connections open."""

    daemon_threads = True
    timeout = 0.05

    def __init__(self, state: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.state = state
        self.answer: dict[str, str] | None = None
        self.port = self.server_address[1]

    def wait(self, cancel: threading.Event | None) -> dict[str, str]:
        deadline = time.monotonic() + WAIT_SECONDS
        while self.answer is None:
            if cancel and cancel.is_set():
                raise NeedsSignIn("The sign-in was cancelled.")
            if time.monotonic() > deadline:
                raise NeedsSignIn("The sign-in was not finished in the browser. Start it again.")
            self.handle_request()
        return self.answer

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that hangs up early is no error."""


class _Handler(BaseHTTPRequestHandler):
    server: Redirect
    timeout = 10

    def do_GET(self) -> None:
        answer = dict(parse_qsl(urlsplit(self.path).query))
        if not hmac.compare_digest(answer.get("state", "").encode(), self.server.state.encode()):
            self._show(400, "This is not the sign-in that Hamwise is waiting for.")
            return
        try:
            self._show(200, "You can close this tab and go back to Hamwise.")
        finally:
            self.server.answer = self.server.answer or answer

    def _show(self, status: int, text: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(_PAGE.format(text).encode())

    def log_message(self, format: str, *args: object) -> None:
        """The request line holds the authorisation code."""
