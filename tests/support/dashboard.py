"""The real `hermes dashboard`, on a loopback port."""

import json
import secrets
import socket
import subprocess
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from .environment import USER_ENVIRONMENT
from .hermes import wait_for


class Reply(NamedTuple):
    status: int
    body: object


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Dashboard:
    """Hermes after 0.19 ships no built pages. HERMES_WEB_DIST names a build for it."""

    def __init__(self, hermes):
        self.hermes = hermes
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._token = secrets.token_urlsafe()
        self._log = hermes.home.parent / "dashboard.log"

    def __enter__(self):
        env = self.hermes.env | {"HERMES_DASHBOARD_SESSION_TOKEN": self._token}
        if built := USER_ENVIRONMENT.get("HERMES_WEB_DIST"):
            env["HERMES_WEB_DIST"] = built
        options = ["--no-open", "--skip-build", "--host", "127.0.0.1", "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [self.hermes.program, "dashboard", *options],
                env=env,
                cwd=self.hermes.user_home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            wait_for(lambda: self._answers() or self.process.poll() is not None, "the dashboard")
            assert self.process.poll() is None, self._log.read_text()
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send(self, method, path, body=None, *, with_token=True):
        headers = {"Content-Type": "application/json"}
        if with_token:
            headers["X-Hermes-Session-Token"] = self._token
        request = Request(self.url + path, body, headers, method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
                return Reply(reply.status, json.load(reply))
        except HTTPError as refusal:
            with refusal:
                return Reply(refusal.code, json.load(refusal))

    def routes(self, plugin, profile=""):
        return Routes(self, plugin.info.name, profile)

    def _answers(self):
        try:
            return self.send("GET", "/api/dashboard/plugins")
        except (URLError, ConnectionError):
            return None


class Routes:
    """One plugin's, for one profile."""

    def __init__(self, dashboard, name, profile):
        self._dashboard = dashboard
        self._prefix = f"/api/plugins/{name}/"
        self._profile = profile

    def get(self, path, /, **asked):
        return _accepted(self._send("GET", path, asked))

    def post(self, path, /, **asked):
        return _accepted(self._send("POST", path, asked))

    def refusal(self, method, path, /, **asked):
        reply = self._send(method, path, asked)
        assert reply.status == 400, reply
        return reply.body["detail"]

    def _send(self, method, path, asked):
        query = {"profile": self._profile} | (asked if method == "GET" else {})
        body = None if method == "GET" else json.dumps(asked).encode()
        return self._dashboard.send(method, f"{self._prefix}{path}?{urlencode(query)}", body)


def _accepted(reply):
    assert reply.status == 200, reply
    return reply.body
