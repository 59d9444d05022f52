"""A speaker that talks the protocol and makes no sound."""

import contextlib
import json
import secrets

import websocket

from .process import PATIENCE_S


class StandIn:
    def __init__(self, server, name=None, session="main", token=None, way={}, **hello):
        """With a name, it says hello. `way` has options for the WebSocket."""
        self.token = token or secrets.token_hex(16)
        url = server.url.replace("http", "ws") + f"s/{session}/ws"
        self.socket = websocket.create_connection(url, timeout=PATIENCE_S, http_no_proxy=["*"], **way)
        if name is not None:
            usual = {"protocol": 1, "token": self.token, "nonce": secrets.token_hex(16), "name": name}
            self.send("hello", **{**usual, **hello})

    def send(self, kind, /, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self, wanted=lambda message: True):
        """The next message that is wanted."""
        while not wanted(message := json.loads(self.socket.recv())):
            pass
        return message

    def joined(self):
        self.state = self.receive()
        assert self.state["type"] == "state", self.state
        return self

    def error(self):
        """The error that comes before the server closes the connection."""
        message = self.receive(lambda message: message["type"] == "error")
        with contextlib.suppress(websocket.WebSocketConnectionClosedException):
            assert self.socket.recv() == ""
        return message
