"""A server under caps on memory, CPU time and descriptors, and connections to it from any loopback address."""

import json
import resource
import socket
import struct

from programs import BIN
from programs.process import PATIENCE_S

MEMORY_MB, CPU_S = 400, 40
PROBE = struct.Struct("<BxHIQ")

resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def capped_server(room, *arguments, descriptors=4096, config=None):
    """Passing a cap ends it, which fails the test."""
    caps = [f"--cpu={CPU_S}", f"--nofile={descriptors}"]
    if b"san_init" not in (BIN / "tutti-server").read_bytes():  # sanitizers map terabytes; ASan has a cap of its own
        caps.append(f"--data={MEMORY_MB << 20}")
    if config:
        (room.folder / "exhibit.json").write_text(json.dumps({"version": 1, "sessions": [{"name": "main", **config}]}))
        arguments += ("--config", room.folder / "exhibit.json")
    sanitizer = {"ASAN_OPTIONS": f"hard_rss_limit_mb={MEMORY_MB}:quarantine_size_mb=16"}
    return room.server(*arguments, wrapper=["prlimit", *caps], variables=sanitizer)


def connect(server, source="127.0.0.1", request=""):
    connection = socket.create_connection((server.host, server.port), PATIENCE_S, (source, 0))
    connection.sendall(request.encode())
    return connection


def stall(server, count, source):
    return [connect(server, source, "GET / HTTP/1.1\r\nHost: ") for _ in range(count)]
