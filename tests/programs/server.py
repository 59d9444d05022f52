"""A tutti-server, and the ways to control it."""

import http.client
import json
import subprocess

from .process import BIN, PATIENCE_S, Process, environment, wait_for


class Server(Process):
    def __init__(self, home, log_path, arguments, listen, port, machine=None, wrapper=(), variables={}):
        """On a `machine` of its own it may be given no address to listen on."""
        assert listen or machine
        self.home, self.machine = home, machine
        self.wrapper = machine.wrapper if machine else ()
        self.env = environment(home)
        command = [*self.wrapper, *wrapper, BIN / "tutti-server", *arguments]
        command += ["--port", str(port), *(["--listen", listen] if listen else [])]
        super().__init__(command, {**self.env, **variables}, log_path)
        self.host = listen = listen or "127.0.0.1"
        self.port = int(self.wait_for_log(r"on port (\d+)")[1])
        self.url = f"http://[{listen}]:{self.port}/" if ":" in listen else f"http://{listen}:{self.port}/"
        self.key = variables.get("TUTTI_HOST_KEY") or (home / ".local/state/tutti/server/host-key").read_text().strip()

    def ctl_command(self, *arguments):
        return [*self.wrapper, BIN / "tutti", "ctl", "--server", self.url, *map(str, arguments)]

    def try_ctl(self, *arguments):
        command = self.ctl_command(*arguments)
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=PATIENCE_S)

    def ctl(self, *arguments):
        result = self.try_ctl(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def request(self, method, path, body=None, headers=None):
        """With no key. Returns the response, with its bytes in `content`."""
        connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE_S)
        if self.machine:
            connection.sock = self.machine.connect(self.host, self.port)
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.content = response.read()
        connection.close()
        return response

    def api(self, method, path, body=None):
        """Returns the status and the answer."""
        text = None if body is None else json.dumps(body)
        response = self.request(method, f"/api/{path}", text, {"Authorization": f"Bearer {self.key}"})
        return response.status, json.loads(response.content)

    def status(self, session="main"):
        code, answer = self.api("GET", f"sessions/{session}")
        assert code == 200, answer
        return answer

    def speakers(self, session="main"):
        return {speaker["name"]: speaker for speaker in self.status(session)["speakers"]}

    def seats(self, session="main"):
        return list(self.speakers(session))

    def wait_for_state(self, name, state, session="main"):
        wait_for(lambda: self.api("GET", f"sessions/{session}")[0] == 200)
        wait_for(lambda: self.speakers(session).get(name, {}).get("state") == state)
