"""A server on loopback that keeps time honestly, and otherwise sends and serves whatever a test gives it."""

import base64
import contextlib
import hashlib
import http.server
import json
import socket
import struct
import threading
import time

from websocket import ABNF, frame_buffer

from .process import wait_for

EPOCH = 7
WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


def name_of(content):
    return hashlib.sha256(content).hexdigest()[:32]


def as_frame(message):
    """Bytes are sent as binary, text as it is, and anything else as JSON."""
    if isinstance(message, bytes):
        return ABNF(1, 0, 0, 0, ABNF.OPCODE_BINARY, 0, message).format()
    text = message if isinstance(message, str) else json.dumps(message)
    return ABNF(1, 0, 0, 0, ABNF.OPCODE_TEXT, 0, text.encode(errors="surrogateescape")).format()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.close_connection = True
        with contextlib.suppress(OSError):
            if self.path.endswith("/ws"):
                self.converse()
            else:
                self.send_file(self.path.rsplit("/", 1)[1].replace("song.json", self.path.split("/")[2]))

    def send_file(self, name):
        name = name.removesuffix(".opus")
        content = self.server.files.get(name)
        self.server.asked.append(name)
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", len(content or b""))
        self.end_headers()
        self.wfile.write(content or b"")

    def read(self, size):
        if not (content := self.rfile.read(size)):
            raise ConnectionResetError
        return content

    def converse(self):
        accept = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(accept).decode())
        self.end_headers()
        link = Link(self.connection)
        frames = frame_buffer(self.read, True)
        try:
            while (frame := frames.recv_frame()).opcode != ABNF.OPCODE_CLOSE:
                if frame.opcode == ABNF.OPCODE_TEXT:
                    link.received.append(json.loads(frame.data))
                    if link.received[-1]["type"] == "hello":
                        self.server.links[link.received[-1]["name"]] = link
                        link.send(*self.server.greeting)
        finally:
            link.is_open = False


class Link:
    """One speaker's WebSocket."""

    def __init__(self, connection):
        self.connection, self.received, self.is_open = connection, [], True

    def send(self, *messages):
        with contextlib.suppress(OSError):
            self.connection.sendall(b"".join(map(as_frame, messages)))

    def survives(self, *messages):
        """Whether the speaker still answers after them, or else has hung up."""
        before = self.received.count({"type": "here"})
        self.send(*messages, {"type": "challenge"})
        wait_for(lambda: not self.is_open or self.received.count({"type": "here"}) > before)
        return self.is_open


class MockServer(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.files, self.asked, self.links, self.greeting = {}, [], {}, []
        self.clock_ns = time.monotonic_ns
        self.probes = socket.socket(type=socket.SOCK_DGRAM)
        self.probes.bind(self.server_address)
        self.probes.settimeout(0.1)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        threading.Thread(target=self.answer_probes, daemon=True).start()

    def answer_probes(self):
        while self.probes.fileno() >= 0:
            with contextlib.suppress(OSError):
                probe, sender = self.probes.recvfrom(16)
                self.probes.sendto(b"\2\0" + probe[2:4] + struct.pack("<IQ", 0, self.clock_ns()), sender)

    def now_frame(self):
        return self.clock_ns() * 48000 // 10**9

    def offer(self, content):
        """Serves it under its hash, and returns that."""
        self.files[name_of(content)] = content
        return name_of(content)

    def link(self, name):
        return wait_for(lambda: name in self.links and self.links[name].is_open and self.links[name])

    def __exit__(self, *exception):
        self.shutdown()
        self.probes.close()
        self.server_close()
