"""What `cmake --install` and CPack make of the build that is under test."""

import json
import re
import subprocess

import pytest

from docs.manual import links
from programs import BIN
from programs.process import Process, environment


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_installed_server_plays_the_installed_song(prefix, tmp_path):
    assert not any(path.is_symlink() for path in prefix.rglob("*"))
    command = [prefix / "bin/tutti-server", "--listen", "127.0.0.1", "--port", "0"]
    server = Process(command, environment(tmp_path), tmp_path / "log")
    try:
        title = server.wait_for_log(r'serving "(.*)", ')[1]
    finally:
        assert server.stop() == 0
    assert title == json.loads((prefix / "share/tutti/stems/song.json").read_text())["title"]


def test_the_installed_manual_has_no_dead_link(prefix):
    manual = prefix / "share/doc/tutti-server"
    targets = {page.parent / link.partition("#")[0] for page in manual.rglob("*.md") for link in links(page)}
    assert manual / "docs/guides/party.md" in targets
    assert [target for target in targets if not target.exists()] == []


@pytest.mark.parametrize("name", ["tutti-server", "tutti-speaker"])
def test_a_unit_is_valid_and_hardened(prefix, name):
    unit = prefix / f"lib/systemd/system/{name}.service"
    assert re.search(r"^ExecStart=(\S+)", unit.read_text(), re.M)[1] == str(prefix / "bin" / name)
    verdict = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True)
    assert verdict.returncode == 0 and name not in verdict.stderr, verdict.stderr
    # Of 100, where a unit with no sandbox has 96.
    output("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)


def test_the_desktop_s_unit_is_valid(prefix, tmp_path):
    unit = prefix / "lib/systemd/user/tutti-speaker.service"
    assert re.search(r"^ExecStart=(\S+)", unit.read_text(), re.M)[1] == str(prefix / "bin/tutti-speaker")
    verdict = subprocess.run(["systemd-analyze", "--user", "verify", "--man=no", unit], capture_output=True, text=True,
                             env=environment(tmp_path, XDG_RUNTIME_DIR=str(tmp_path)))
    assert verdict.returncode == 0 and "tutti" not in verdict.stderr, verdict.stderr


def test_the_packages_hold_their_programs_and_name_their_needs(tmp_path):
    output("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", tmp_path,
           "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
    packages = {package.name.split("_")[0]: package for package in tmp_path.glob("*.deb")}
    programs = {"tutti-server": "tutti-server", "tutti-speaker": "tutti-speaker", "tutti-tools": "tutti"}
    assert packages.keys() == programs.keys()
    seen = set()
    for name, program in programs.items():
        files = set(re.findall(r"^-.* \.(/.*)$", output("dpkg-deb", "--contents", packages[name]), re.M))
        assert not files & seen
        seen |= files
        assert files >= {f"/usr/bin/{program}", f"/usr/share/man/man1/{program}.1.gz",
                         f"/usr/share/zsh/vendor-completions/_{program}"}
        depends = output("dpkg-deb", "--field", packages[name], "Depends")
        assert "libwebsockets-evlib-uv" in depends and "libjansson" in depends
        assert "pipewire" not in depends and "pulse" not in depends
        assert ("/usr/lib/systemd/user/tutti-speaker.service" in files) == (name == "tutti-speaker")
        if name == program:
            assert f"/usr/lib/systemd/system/{name}.service" in files
            assert {path for path in files if path.startswith("/etc")} == {f"/etc/default/{name}"}
            assert output("dpkg-deb", "--info", packages[name], "conffiles") == f"/etc/default/{name}\n"
