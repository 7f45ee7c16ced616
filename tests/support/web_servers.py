"""Web servers on loopback: an OAuth 2 provider, and a plain one for autoconfig."""

import base64
import hashlib
import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests

from hamwise_plugin.settings import OAuthClient
from tests.support.dovecot import Dovecot
from tests.support.mail_user import HOST


class WebServer(ThreadingHTTPServer):
    """Serves `pages`, a dictionary of path to (status, headers, body), and lists the `requests` it gets."""

    def __init__(self, context=None):
        super().__init__((HOST, 0), _Handler)
        if context:
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if context else 'http'}://{HOST}:{self.server_port}"
        self.pages, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, path, values):
        return self.pages.get(path, (404, {}, b""))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(urlsplit(self.path).query)

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def _answer(self, query):
        path, values = urlsplit(self.path).path, dict(parse_qsl(query))
        if self.headers["Authorization"]:
            values["authorization"] = self.headers["Authorization"]
        self.server.requests.append((path, values))
        status, headers, body = self.server.answer(path, values)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _json(status, **values):
    return status, {"Content-Type": "application/json"}, json.dumps(values).encode()


class TokenServer(WebServer):
    """Consents at once for whoever `login_hint` names, and insists on PKCE. Dovecot checks tokens here."""

    def __init__(self):
        super().__init__()
        self.client = OAuthClient("test-client", f"{self.url}/authorize", f"{self.url}/token", "mail")
        self.reset()

    def reset(self):
        self.pages, self.requests = {}, []
        self.codes, self.access_tokens, self.refresh_tokens = {}, {}, {}
        self.client_secret = None  # Google insists on one
        self.rotate = False  # Microsoft replaces the refresh token at each use
        self.lifetime = 3600
        self.consent = True
        self.signs_in_as = ""

    @staticmethod
    def browse(url):
        """Do what a browser would: open the page and follow it back."""
        threading.Thread(target=requests.get, args=(url,), kwargs={"timeout": 30}, daemon=True).start()

    def refreshes(self):
        return sum(values.get("grant_type") == "refresh_token" for _, values in self.requests)

    def answer(self, path, values):
        routes = {"/authorize": self._authorize, "/token": self._token, "/introspect": self._introspect}
        return self.pages.get(path) or routes[path](values)

    def _authorize(self, values):
        code = secrets.token_urlsafe()
        self.codes[code] = values
        answer = {"code": code} if self.consent else {"error": "access_denied"}
        query = urlencode({**answer, "state": values["state"]})
        return 302, {"Location": f"{values['redirect_uri']}?{query}"}, b""

    def _token(self, values):
        if (values.get("client_id"), values.get("client_secret")) != ("test-client", self.client_secret):
            return _json(401, error="invalid_client")
        if values["grant_type"] == "refresh_token":
            find = self.refresh_tokens.pop if self.rotate else self.refresh_tokens.get
            address = find(values["refresh_token"], None)
            return self._issue(address, self.rotate) if address else _json(400, error="invalid_grant")
        asked = self.codes.pop(values["code"], {})
        digest = hashlib.sha256(values["code_verifier"].encode()).digest()
        expected = {
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            "redirect_uri": values["redirect_uri"],
        }
        if not expected.items() <= asked.items():
            return _json(400, error="invalid_grant")
        return self._issue(self.signs_in_as or asked["login_hint"], True)

    def _issue(self, address, with_refresh_token):
        token = {"access_token": secrets.token_urlsafe(), "token_type": "Bearer", "expires_in": self.lifetime}
        self.access_tokens[token["access_token"]] = address
        if with_refresh_token:
            token["refresh_token"] = secrets.token_urlsafe()
            self.refresh_tokens[token["refresh_token"]] = address
        return _json(200, **token)

    def _introspect(self, values):
        address = self.access_tokens.get(values.get("token"))
        return _json(200, active=bool(address), email=address or "")


@pytest.fixture(scope="session")
def _oauth_servers():
    with TokenServer() as tokens, Dovecot(introspection_url=f"{tokens.url}/introspect") as dovecot:
        yield tokens, dovecot


@pytest.fixture
def token_server(_oauth_servers):
    _oauth_servers[0].reset()
    return _oauth_servers[0]


@pytest.fixture
def oauth_user(_oauth_servers, token_server):
    """Signs in with `oauth_user.account(oauth=token_server.client, password_command="")`."""
    user = _oauth_servers[1].new_user()
    yield user
    user.close()
