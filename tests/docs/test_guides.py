"""The commands and configs of the README and the guides, taken from their text, and what each is said to do."""

import json
import re
from datetime import datetime

import numpy as np
import pytest
from scipy.io import wavfile

from programs import BIN, REPOSITORY, wait_for
from reader import Developer, Installer, Reader
from survival.machines import Machine

GUIDES = REPOSITORY / "docs/guides"


@pytest.fixture
def open_page(room):
    machine, readers = Machine(room, "reader"), []

    def open_it(page, kind=Reader):
        readers.append(kind(room, machine, page))
        return readers[-1]

    yield open_it
    machine.close()
    assert [block.heading for reader in readers for block in reader.blocks] == [], "these were not followed"


def ask(reader, question):
    return json.loads(reader.run(f"'{BIN}/tutti' ctl --json {question}"))


def post(reader, path, body, key=""):
    """What a button on a page sends."""
    with reader.machine.connect("127.0.0.1", 4440) as line:
        text = json.dumps(body)
        head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
        line.sendall(f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode())
        return int(line.makefile().readline().split()[1])


def wait_for_sound(room, speaker, channel=0):
    tape, start = speaker.card.tape(channel), room.now_s()
    wait_for(lambda: np.abs(tape.samples[int(start * tape.hz) : int(room.now_s() * tape.hz)]).sum() > 10)


def test_each_guide_has_a_test():
    assert {f"test_the_{page.stem}_guide" for page in GUIDES.iterdir()} <= set(globals())


def test_the_readme(room, open_page):
    reader = open_page("README.md")
    reader.read_through("Tutti")
    wait_for_sound(room, reader.speakers[0])
    wait_for(lambda: ask(reader, "status")["arrangement"] == "chorus")


def test_the_party_guide(room, open_page):
    reader = open_page(GUIDES / "party.md")
    reader.read_through("3. Play the music")
    wait_for_sound(room, reader.speakers[0])
    status = ask(reader, "status")
    assert (status["mode"], status["volume"], status["speakers"][0]["name"]) == ("spread", 80, "laptop")
    reader.read_through("5. Race")
    assert ask(reader, "race")["phase"] in ("countdown", "race")
    assert post(reader, "rooms", {}) == 403

    reader.path("~/Music").mkdir()
    reader.read_through("1. Start a server that allows rooms")
    assert post(reader, "rooms", {}) == 200


def test_the_stems_guide(open_page):
    reader = open_page(GUIDES / "stems.md")
    reader.read_through("4. Listen without any devices")
    rate, hook = wavfile.read(reader.path("~/preview/speaker-3.wav"))
    assert not hook[: 15 * rate].any() and hook[17 * rate :].any(), "the hook comes in after two verses"
    reader.read_through("5. Play it")
    assert [strip["layer"] for strip in ask(reader, "status")["mix"]] == ["bass", "drums", "hook"]
    reader.read_through("6. Pack it for another machine")
    assert any(reader.path("~/packed/Night Drive/segments").iterdir())
    assert "Night Drive" in reader.run("build/bin/tutti ctl songs")


def test_the_exhibit_guide(room, open_page):
    reader = open_page(GUIDES / "exhibit.md", Installer)
    reader.read_through("2. Name each board")
    soprano, rack = reader.speakers[0], reader.start_speaker("tutti-speaker --name rack")
    wait_for_sound(room, soprano)
    reader.read_through("3. Add the music")
    wait_for(lambda: "Motet" in reader.run("tutti ctl songs"))

    reader.read_through("5. Check the loudspeakers")
    key = re.fullmatch(r"http://\S+/host/#key=(\w+)\n", reader.output)[1]
    for day, state in (("2031-06-02", "closed"), ("2031-06-03", "playing")):  # a Monday and a Tuesday
        assert post(reader, "time", {"unix_s": datetime.fromisoformat(f"{day}T12:00+01:00").timestamp()}, key) == 200
        wait_for(lambda: ask(reader, "status")["state"] == state)
    wait_for(lambda: ask(reader, "status")["song"] == "Motet")
    for speaker, channel in ((soprano, 0), (rack, 0), (rack, 1)):
        wait_for_sound(room, speaker, channel)
    layers = {speaker["name"]: set(speaker["layers"]) for speaker in ask(reader, "status")["speakers"]}
    assert layers == {"soprano": {"Soprano"}, "rack": {"Alto", "Tenor"}}
    reader.read_through("6. Hand it over")


def test_the_garden_example(room, open_page):
    reader, heading = open_page("docs/exhibits.md", Installer), "An example: a garden with a button"
    *reader.blocks, buttons = (block for block in reader.blocks if block.heading == heading)
    reader.install("server")
    reader.read_through(heading)
    wait_for(lambda: reader.attempt("tutti ctl reload").returncode == 0)
    boards = [room.speaker("http://127.0.0.1:4440/", name, wrapper=reader.machine.wrapper, channels=4)
              for name in ("north", "middle", "south")]
    wait_for(lambda: ask(reader, "status")["song"] == "Garden")
    for board in boards:
        for channel in range(4):
            wait_for_sound(room, board, channel)
    reader.type_in(buttons)
    wait_for(lambda: ask(reader, "status")["scene"])
    reader.carry_out("tutti ctl health", "tutti", ["tutti", "ctl", "health"])


def test_the_code_guide(open_page):
    reader = open_page(GUIDES / "code.md", Developer)
    reader.read_through("2. Run your build")
    assert json.loads(reader.output)["volume"] == 20
    reader.read_through("5. Finish")
    folders = re.findall(r"`((?:client|common|server|tests)/[\w./]+)`", (GUIDES / "code.md").read_text())
    assert folders and [name for name in folders if not (REPOSITORY / name).exists()] == []
