"""Real Firefox and WebKit on a machine of their own. Both take WebDriver's commands, each in its own wrapping."""

import contextlib
import glob
import http.client
import json
import os

from programs import wait_for
from programs.process import PATIENCE_S


def start_browser(machine, sound, sink, command):
    """It ends with the sound server that it plays through."""
    own = {"PATH": os.environ["PATH"], "HOME": str(machine.room.home(sink)), "PULSE_SINK": sink}
    sound.start(sink, " ".join([*machine.wrapper, command]), sound.environment | own)


class Browser:
    def __init__(self, machine, sound, sink, command):
        self.machine = machine
        start_browser(machine, sound, sink, command)

    def connect(self, port):
        def attempt():
            with contextlib.suppress(ConnectionRefusedError):
                return self.machine.connect("127.0.0.1", port)

        return wait_for(attempt, 2 * PATIENCE_S)

    def visit(self, url):
        self.send("url", url=url)

    def evaluate(self, expression):
        return self.send("execute/sync", script=f"return {expression}", args=[])

    def text(self):
        return self.evaluate("document.body.innerText")

    def press(self, selector, hold_ms=0):
        """With the real pointer, once it is there."""
        find = f"[...document.querySelectorAll('{selector}')].find((each) => each.getClientRects().length)"
        steps = [{"type": "pointerMove", "origin": wait_for(lambda: self.evaluate(find)), "x": 0, "y": 0},
                 {"type": "pointerDown", "button": 0}, {"type": "pause", "duration": hold_ms},
                 {"type": "pointerUp", "button": 0}]
        self.send("actions", actions=[{"type": "pointer", "id": "finger", "actions": steps}])


class Firefox(Browser):
    """By Marionette, which is built in: JSON after its length."""

    PORT = 2828
    COMMANDS = {"session": "NewSession", "url": "Navigate", "execute/sync": "ExecuteScript",
                "actions": "PerformActions"}

    def __init__(self, machine, sound, sink):
        super().__init__(machine, sound, sink, "firefox-esr --headless --marionette --no-remote")
        self.line = self.connect(self.PORT).makefile("rwb")
        self.receive()
        self.send("session")

    def receive(self):
        length = b"".join(iter(lambda: self.line.read(1) or b":", b":"))
        return json.loads(self.line.read(int(length)))

    def send(self, command, **fields):
        text = json.dumps([0, 1, f"WebDriver:{self.COMMANDS[command]}", fields])
        self.line.write(f"{len(text)}:{text}".encode())
        self.line.flush()
        _, _, error, answer = self.receive()
        assert not error, error
        return answer.get("value")


class WebKit(Browser):
    PORT = 4444

    def __init__(self, machine, sound, sink):
        super().__init__(machine, sound, sink, f"xvfb-run -a WebKitWebDriver --port={self.PORT}")
        program = {"binary": glob.glob("/usr/lib/*/webkit2gtk-4.1/MiniBrowser")[0], "args": ["--automation"]}
        self.path = ""
        session = self.send("session", capabilities={"alwaysMatch": {"webkitgtk:browserOptions": program}})
        self.path = f"/session/{session['sessionId']}"

    def send(self, command, **fields):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.PORT)) as connection:
            connection.sock = self.connect(self.PORT)
            connection.request("POST", f"{self.path}/{command}", json.dumps(fields).encode())
            response = connection.getresponse()
            answer = json.load(response)
        assert response.status == 200, answer
        return answer["value"]
