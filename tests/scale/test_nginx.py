"""packaging/nginx.conf in a real nginx, with only its addresses and paths changed, in front of two servers."""

import contextlib
import http.client
import json
import socket
import ssl
import subprocess

from hearing import wait_to_hear
from programs import REPOSITORY, wait_for
from programs.process import PATIENCE_S

TEMPORARY = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")


class Nginx:
    def __init__(self, room, first, second):
        folder = room.home("nginx")
        self.certificate = str(folder / "cert.pem")
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split()
        request += ["-addext", "subjectAltName=DNS:localhost", "-keyout", folder / "key.pem", "-out", self.certificate]
        subprocess.run(request, check=True, capture_output=True)
        with socket.create_server(("127.0.0.1", 0)) as finder:
            self.port = finder.getsockname()[1]
        self.url = f"https://localhost:{self.port}/tutti/"
        site = (REPOSITORY / "packaging/nginx.conf").read_text()
        for shipped, ours in {
            ":4440;": f":{first.port};",
            ":4441;": f":{second.port};",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl/tutti": str(folder),
            "/var/cache": str(folder),
        }.items():
            assert shipped in site
            site = site.replace(shipped, ours)
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
        alone = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {paths}\n{site} }}")
        program = room.start([REPOSITORY / "build-daemons/usr/sbin/nginx", "-c", folder / "nginx.conf"], "nginx")
        wait_for(lambda: (folder / "pid").exists() or program.process.poll() is not None)
        assert program.process.poll() is None, program.log

    def open(self, path, headers={}, source="127.0.0.1", body=None):
        trust = ssl.create_default_context(cafile=self.certificate)
        connection = http.client.HTTPSConnection(
            "localhost", self.port, timeout=PATIENCE_S, source_address=(source, 0), context=trust
        )
        connection.request("POST" if body else "GET", f"/tutti{path}", body, headers)
        return connection.getresponse()


def test_a_speaker_a_phone_and_the_host_reach_the_server_that_holds_their_session(room, probe_song, probes):
    """Only the second server has the song."""
    first, second = room.server(home="first"), room.server(probe_song, home="second")
    nginx = Nginx(room, first, second)
    trust = {"SSL_CERT_FILE": nginx.certificate}
    addresses = [f"{nginx.url}s/north", f"{nginx.url}at/north/host/#key={second.key}"]
    speaker = room.speaker(f"{nginx.url}s/North/", "board", variables=trust)
    second.wait_for_state("board", "ready", "north")
    visit = ["node", REPOSITORY / "tests/scale/visit.js", *(url.replace("localhost", "127.0.0.1") for url in addresses)]
    with subprocess.Popen(visit, stdin=subprocess.PIPE) as browser:
        wait_to_hear(room, speaker, probes, {0})

        def ctl(root, *words):
            result = room.run("tutti", "ctl", "--server", nginx.url + root, *words, TUTTI_HOST_KEY=second.key, **trust)
            assert result.returncode == 0, result.stderr
            return result.stdout

        events = nginx.open("/api/sessions/north/events", {"Authorization": f"Bearer {second.key}"})
        assert events.readline() == b"event: session\n"
        ctl("s/north/", "switch", "b")
        wait_to_hear(room, speaker, probes, {3})
        assert "Probes" in ctl("at/north/", "songs")
        wait_for(lambda: [one["state"] for one in second.speakers("north").values()] == ["ready"] * 2, 3 * PATIENCE_S)
    assert browser.returncode == 0
    assert [session["session"] for session in first.api("GET", "sessions")[1]["sessions"]] == ["main"]


def test_it_passes_on_addresses_and_uploads_and_keeps_what_is_immutable(room, probe_song):
    first, second = room.server(home="first"), room.server(probe_song, home="second")
    nginx = Nginx(room, first, second)
    assert nginx.open("").headers["location"] == "/tutti/"
    for number in range(40):
        guess = nginx.open("/api/songs", {"Authorization": "Bearer x", "X-Forwarded-For": str(number)}, "127.0.0.2")
        if guess.status == 429:
            break
    key = {"Authorization": f"Bearer {first.key}"}
    assert guess.status == 429 and nginx.open("/api/songs", key, "127.0.0.3").status == 200

    upload = first.api("POST", "uploads", {"name": "a.zip", "bytes": 2 << 20})[1]["id"]
    first.api("POST", f"uploads/{upload}/files", {"path": "a.zip"})
    assert nginx.open(f"/api/uploads/{upload}/bytes", key, body=bytes(2 << 20)).status == 200

    song = f"songs/{second.status()['song_id']}"
    stem = json.load(nginx.open(f"/{song}/song.json"))["packed"]["arrangements"][0]["stems"][0]["segments"]
    page = nginx.open("/").read().decode()
    kept = [f"{song}/{stem[0]}.opus", "assets/" + page.split("assets/")[1].split('"')[0]]
    contents = [second.request("GET", f"/{path}").content for path in kept]
    assert [nginx.open(f"/s/north/{path}").read() for path in kept] == contents
    for server in (first, second):
        server.stop()
    assert [nginx.open(f"/{path}").read() for path in kept] == contents
    for unkept in (f"/{song}/{stem[1]}.opus", "/"):
        with contextlib.closing(nginx.open(unkept)) as answer:
            assert answer.status == 502
