"""The ways in which a speaker may reach its server."""

import contextlib
import os
import pty
import select
import socket
import socketserver
import subprocess
import threading

import pytest

import rig
from hearing import assert_in_sync, join, wait_to_hear
from programs import BIN, wait_for
from programs.process import environment


def has_ipv6():
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET6) as trial:
        trial.bind(("::1", 0))
        return True
    return False


@pytest.mark.skipif(not has_ipv6(), reason="this machine has no IPv6")
def test_ipv6_alone(room, probe_song, probes):
    server = room.server(probe_song, listen="::1")
    wait_to_hear(room, join(room, server, "six"), probes, {0})
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", server.port))


def test_one_ipv4_address_is_only_that_address(server):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", server.port))


def test_a_speaker_waits_for_its_server_and_says_so_once(room, probe_song, probes):
    first = room.server(probe_song)
    first.stop()
    speaker = room.speaker(f"localhost:{first.port}/s/garden", "early")
    speaker.wait_for_log("cannot reach")
    server = room.server(probe_song, port=first.port)
    wait_to_hear(room, speaker, probes, {0})
    assert (server.seats("garden"), server.seats("main")) == (["early"], [])
    assert speaker.log.count("cannot reach") == 1 and "\033" not in speaker.log


@contextlib.contextmanager
def tcp_relay(port):
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(OSError):
                other_end = {far: self.request, self.request: far}
                for end in other_end:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while data := (source := select.select(other_end, [], [])[0][0]).recv(65536):
                    other_end[source].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay.server_address[1]
        relay.shutdown()


def test_probes_take_the_websocket_where_udp_does_not_pass(room, server, probes):
    with tcp_relay(server.port) as port:
        speakers = [join(room, server, "direct"), room.speaker(f"http://127.0.0.1:{port}/", "relayed")]
        server.wait_for_state("relayed", "ready")
        assert_in_sync(room.listen(speakers, probes, 2, after_s=2))


def test_https_works_for_speakers_and_ctl_and_is_verified(room, probe_song, probes, monkeypatch):
    certificate, key = room.folder / "cert.pem", room.folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=localhost",
                    "-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    server = room.server(probe_song, "--tls-cert", certificate, "--tls-key", key)
    url = f"https://localhost:{server.port}/"
    assert "SSL_CERT_FILE" in room.run("tutti", "ctl", "--server", url, "status").stderr
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    wait_to_hear(room, room.speaker(url, "secure"), probes, {0})
    assert "secure" in room.run("tutti", "ctl", "--server", url, "status").stdout
    assert room.run("tutti", "ctl", "--server", f"https://127.0.0.1:{server.port}/", "status").returncode == 1


@contextlib.contextmanager
def on_terminal(command, env):
    """Yields a function that gives all that has been shown."""
    ours, theirs = pty.openpty()
    shown = bytearray()

    def read():
        while select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 65536))
        return shown.decode(errors="replace")

    with subprocess.Popen(command, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield read
        finally:
            process.terminate()
    os.close(ours)
    os.close(theirs)


def test_a_terminal_gets_one_live_line(room, server):
    card = rig.VirtualCard(room.home("live"), room.epoch, 60)
    with on_terminal([BIN / "tutti-speaker", server.url], environment(card.folder, **card.environment())) as shown:
        wait_for(lambda: shown().count("seat 1 plays") > 3 and "bar 2/8" in shown())
        assert shown().count("\n") <= 3


def test_at_a_terminal_a_wrong_card_or_a_removal_ends_the_speaker(room, server):
    card = room.card()
    env = environment(card.folder, **card.environment())
    in_shell = ["sh", "-c", '"$@"; echo "ended with $?"', "sh", BIN / "tutti-speaker", server.url, "--name", "live"]
    with on_terminal([*in_shell, "--device", "tuba"], env) as shown:
        wait_for(lambda: "ended with 1" in shown())
        assert shown().count("\n") == 2 and "tuba" in shown() and "--list-devices" in shown()
    with on_terminal(in_shell, env) as shown:
        wait_for(lambda: "joined" in shown())
        server.ctl("remove", "live")
        wait_for(lambda: "ended with 0" in shown())


def test_only_a_terminal_is_shown_the_host_key(room, server, probe_song):
    assert f"Join:         {server.url}" in server.log and server.key not in server.log
    command = [BIN / "tutti-server", probe_song, "--listen", "127.0.0.1", "--port", "0"]
    command += ["--public-url", "https://a.test/t"]
    with on_terminal(command, environment(room.home("other"), TUTTI_HOST_KEY="a&b#c")) as shown:
        wait_for(lambda: "https://a.test/t/host/#key=a%26b%23c" in shown())
