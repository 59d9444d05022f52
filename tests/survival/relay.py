"""Stands between a speaker and its server, and makes each seem to be of another version."""

import contextlib
import itertools
import json
import socket
import socketserver
import struct
import threading

TEXT, BINARY = 0x81, 0x82


def read_frame(stream):
    kind, size = struct.unpack("BB", stream.read(2))
    masked, size = size & 128, size & 127
    if size == 126:
        (size,) = struct.unpack(">H", stream.read(2))
    mask = stream.read(4) if masked else bytes(4)
    return kind, bytes(byte ^ key for byte, key in zip(stream.read(size), itertools.cycle(mask)))


def frame(kind, content, masked):
    size = bytes([masked << 7 | min(len(content), 126)]) + (len(content).to_bytes(2) if len(content) > 125 else b"")
    return bytes([kind]) + size + bytes(4 * masked) + content


class Relay(socketserver.ThreadingTCPServer):
    """`up` and `down` turn a message into a list of them, in which bytes are a binary one."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), None)
        self.far_port, self.url = server.port, f"http://127.0.0.1:{self.server_address[1]}/"
        self.up = self.down = lambda message: [message]
        self.ends = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def cut(self):
        for end in list(self.ends):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def finish_request(self, near, _):
        with socket.create_connection(("127.0.0.1", self.far_port)) as far:
            self.ends.append(near)
            threading.Thread(target=self.carry, args=(near, far, True), daemon=True).start()
            self.carry(far, near, False)

    def carry(self, source, sink, upward):
        with contextlib.suppress(OSError, struct.error), source.makefile("rb") as stream:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            head = b"".join(itertools.takewhile(bytes.strip, stream))
            sink.sendall(head + b"\r\n")
            while b"websocket" not in head.lower() and (data := stream.read1()):
                sink.sendall(data)
            while True:
                kind, content = read_frame(stream)
                if kind != TEXT:
                    sink.sendall(frame(kind, content, upward))
                    continue
                for each in (self.up if upward else self.down)(json.loads(content)):
                    kind, content = (BINARY, each) if isinstance(each, bytes) else (TEXT, json.dumps(each).encode())
                    sink.sendall(frame(kind, content, upward))
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)
