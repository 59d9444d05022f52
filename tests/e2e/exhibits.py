"""A server with a config file that a test can change."""

import json
from datetime import datetime

from programs import wait_for


class Exhibit:
    def __init__(self, room, *songs, **config):
        self.room, self.songs = room, songs
        self.path = room.home("etc") / "exhibit.json"
        self.write(**config)
        self.start()

    def start(self, port=0):
        self.server = self.room.server(*self.songs, "--config", self.path, port=port)

    def write(self, session=None, **top):
        """In one step, as an editor saves it."""
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps({"version": 1, **top, **({"sessions": [session]} if session else {})}, indent=1))
        draft.replace(self.path)

    def change(self, **config):
        self.write(**config)
        self.call("POST", "exhibit/reload")

    def read(self):
        return json.loads(self.path.read_text())

    def call(self, method, path, body=None):
        status, answer = self.server.api(method, path, body)
        assert status == 200, answer
        return answer

    def plan(self):
        return self.call("GET", "sessions/main/plan")

    def problems(self):
        return [problem["text"] for problem in self.call("GET", "health")["problems"]]

    def set_time(self, iso):
        return self.call("POST", "time", {"unix_s": datetime.fromisoformat(iso).timestamp()})

    def wait_for(self, state):
        wait_for(lambda: self.server.status()["state"] == state)
