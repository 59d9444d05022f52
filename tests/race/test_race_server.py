"""Races through the real server, over real sockets."""

import json
import time
import wave

import pytest

from programs import wait_for
from racer import RATE, Racer

RACE = "sessions/main/race"
BAR_FRAMES = RATE * 4 * 60 // 125


def pulsing(step):
    return step % 36 < 22


def race_of(server):
    return server.api("GET", RACE)[1]


def names(party):
    return [member["name"] for member in party]


def coming_arrangement(racer, server):
    return server.status()["arrangements"][racer.state["session"]["timeline"][-1]["arrangement"]]


def test_a_whole_race_with_its_music_a_rematch_and_a_saved_leaderboard(room):
    server = room.server()
    ann, bob = Racer(server, "Ann"), Racer(server, "Bob")
    server.api("PATCH", RACE, {"laps": 2, "cars": 3, "track": 3, "difficulty": "easy"})
    server.ctl("race", "open")
    server.ctl("race", "screen", "Bob", 0)
    ann.send("race", width=400, height=800)
    wait_for(lambda: bob.setup and bob.setup.shapes == [(400, 800)])
    assert (ann.setup.screen, ann.setup.cars, bob.setup.screen, bob.setup.cars) == (0, 1, -1, 2)
    lobby_music = coming_arrangement(ann, server)

    ann.held = pulsing
    bob.held, bob.car = lambda step: False, 0  # not his car, so he has said nothing
    server.ctl("race", "start")
    assert server.try_ctl("race", "start").stderr.count("under way") == 1
    ann.wait_for_phase("race")
    entry = ann.state["session"]["timeline"][-1]
    assert entry["start"] == ann.setup.start and (entry["start"] - entry["grid"]) % BAR_FRAMES == 0
    assert ann.setup.beat == BAR_FRAMES // 4
    race_music = coming_arrangement(ann, server)

    ann.wait_for_phase("last-lap")
    assert [car["taken_over"] for car in race_of(server)["cars"]] == [False, True, False]
    last_lap_music = coming_arrangement(ann, server)
    podium = ann.wait_for_phase("podium")
    assert len({lobby_music, race_music, last_lap_music}) == 3 and coming_arrangement(ann, server) != last_lap_music
    # Two of the computer's cars sometimes finish in the same millisecond, and then share a position.
    times = sorted(car["seconds"] for car in podium["cars"] if car["seconds"])
    in_order = sorted(podium["cars"], key=lambda car: (car["seconds"] or float("inf"), car["position"]))
    expected = [1 + times.index(seconds) for seconds in times] + [1, 2, 3][len(times):]
    assert times and [car["position"] for car in in_order] == expected
    assert podium["cars"][0]["laps"] >= 1
    assert names(podium["leaderboard"]) == ["Ann"] and podium["leaderboard"][0]["points"] == podium["cars"][0]["points"]
    assert "Ann" in server.ctl("race", "leaderboard")

    time.sleep(0.2)
    quiet = len(ann.snapshots)
    time.sleep(0.3)
    assert len(ann.snapshots) == quiet
    first_heat = ann.setup.number
    ann.send("race", want="rematch")
    wait_for(lambda: bob.status["cars"][0]["wants_rematch"])
    assert bob.status["phase"] == "podium" and bob.status["starts_in_seconds"] > 0
    bob.send("race", want="rematch")
    ann.wait_for_phase("countdown")
    wait_for(lambda: ann.setup.number != first_heat)
    server.ctl("race", "abort")
    ann.wait_for_phase("lobby")
    server.ctl("race", "close")
    wait_for(lambda: "race" not in ann.state["session"])

    server.stop()
    again = race_of(room.server())
    assert (again["leaderboard"], again["settings"]["laps"], again["phase"]) == (podium["leaderboard"], 2, "off")


def test_a_late_throttle_counts_from_its_step_and_a_driver_can_drop_out_and_return(room):
    server = room.server()
    server.ctl("stop")
    ann, bob = Racer(server, "Ann"), Racer(server, "Bob")
    server.ctl("race", "open")
    ann.held = bob.held = lambda step: False
    server.ctl("race", "start")
    wait_for(lambda: ann.snapshots[-1].step > 20 if ann.snapshots else False)
    assert not server.status()["playing"]
    ann.held = None
    time.sleep(0.1)
    stamped = ann.snapshots[-1].step + 27
    ann.throttle(0, stamped, True)
    moved = wait_for(lambda: next((s for s in ann.snapshots if s.distances[0]), None))
    felt = next(s for s in ann.snapshots if s.cars[0][-2])
    assert felt.step + (felt.cars[0][-2] & -felt.cars[0][-2]).bit_length() - 1 == max(stamped, felt.step)
    assert moved.distances[1] == 0

    ann.socket.abort()
    wait_for(lambda: race_of(server)["cars"][0]["taken_over"])
    left_at = bob.snapshots[-1].distances[0]
    wait_for(lambda: bob.snapshots[-1].distances[0] > left_at + 200_000)
    back = Racer(server, "Ann", token=ann.token)
    back.held = pulsing
    wait_for(lambda: not race_of(server)["cars"][0]["taken_over"])


def test_the_line_up_and_a_crowd_that_hears_nothing_of_it(room):
    server = room.server()
    phones = [Racer(server, f"p{number}") for number in range(1, 13)]
    box = Racer(server, "box", kind="native")
    server.ctl("race", "open")
    assert names(race_of(server)["screens"]) == names(race_of(server)["drivers"]) == [f"p{n}" for n in range(1, 9)]

    phones[0].send("race", move=1)
    phones[8].send("race", want="drive")
    wait_for(lambda: phones[8].status and phones[8].status["you"]["queue"] == 1 and phones[0].setup.screen == 1)
    phones[2].send("race", want="leave")
    wait_for(lambda: phones[8].status["you"]["lane"] == 8 and phones[2].status["you"]["screen"] == 0)
    server.ctl("race", "screen", "p8", 1)
    server.ctl("race", "players", 1)
    server.ctl("race", "place", "box", 110, 50)
    assert "has no screen" in server.try_ctl("race", "screen", "box", 1).stderr
    race = race_of(server)
    assert names(race["screens"])[:3] == ["p8", "p2", "p1"] and names(race["queue"]) == ["p9"]
    assert race["cars"][7]["driver"] == "keyboard" and "box at 110, 50" in server.ctl("race")
    assert "id" not in json.dumps(phones[0].status).split('"')

    server.ctl("race", "start")
    wait_for(lambda: len(box.snapshots) > 30)
    assert box.setup.placed == 0
    assert phones[11].state["session"]["race"] and not phones[11].snapshots and not phones[11].status
    assert len(phones[8].snapshots) < 15  # in the queue


def test_the_queue_takes_the_lane_of_whoever_came_last(room):
    server = room.server()
    server.ctl("stop")
    phones = {f"p{number}": Racer(server, f"p{number}") for number in range(1, 10)}
    server.api("PATCH", RACE, {"laps": 1, "track": 3, "difficulty": "hard"})
    server.ctl("race", "open")
    for seat in range(2, 9):
        server.ctl("race", "screen", seat, 0)
    server.ctl("race", "drive", "p9")
    server.ctl("race", "start")
    wait_for(lambda: race_of(server)["phase"] == "podium", 40)
    podium = race_of(server)
    last = max(podium["cars"], key=lambda car: car["position"])
    assert podium["leaderboard"] == []  # the computer did all the driving
    loser = phones[last["name"]]
    assert loser.wait_for_phase("podium")["you"]["queue"] == 1 and names(podium["queue"]) == [last["name"]]
    loser.send("race", want="rematch")
    time.sleep(0.2)
    assert not loser.status["you"]["ready"] and race_of(server)["starts_in_seconds"] is None
    race = server.api("POST", f"{RACE}/start")[1]
    assert race["cars"][last["lane"] - 1]["name"] == "p9" and names(race["queue"]) == [last["name"]]


def test_phones_that_lose_their_seats_find_the_table_as_it_was_and_one_that_left_stays_out(room):
    server = room.server()
    phones = {name: Racer(server, name) for name in "abcde"}
    server.ctl("race", "open")
    phones["d"].send("race", want="watch")
    phones["e"].send("race", want="leave")
    wait_for(lambda: names(race_of(server)["drivers"]) == list("abc") and len(race_of(server)["screens"]) == 4)
    for order in "abde", "edba":
        for name in "abde":
            server.ctl("remove", name)
        wait_for(lambda: [car["driver"] for car in race_of(server)["cars"]].count("phone") == 1)
        phones.update({name: Racer(server, name, token=phones[name].token) for name in order})
        wait_for(lambda: [car["name"] for car in race_of(server)["cars"][:3]] == list("abc"))
        assert names(race_of(server)["screens"]) == list("abcd") and names(race_of(server)["drivers"]) == list("abc")


def test_a_lap_that_nobody_drove_earns_nothing_and_a_new_name_reaches_the_results(room):
    server = room.server()
    server.ctl("stop")
    ann, idle = Racer(server, "Ann"), Racer(server, "Idle")
    server.api("PATCH", RACE, {"laps": 1, "cars": 2, "track": 3, "difficulty": "easy"})
    server.ctl("race", "open")
    server.ctl("race", "screen", "Idle", 0)
    ann.held, idle.held = pulsing, lambda step: False
    server.ctl("race", "start")
    podium = ann.wait_for_phase("podium")
    assert [car["points"] > 0 for car in podium["cars"]] == [True, False] and names(podium["leaderboard"]) == ["Ann"]
    ann.send("set", name="Anna")
    wait_for(lambda: idle.status["cars"][0]["name"] == "Anna" and names(idle.status["leaderboard"]) == ["Anna"])


def test_a_second_start_leaves_phones_their_time_to_line_up_and_settings_outlast_a_crash(room):
    server = room.server()
    Racer(server, "Ann")
    server.api("PATCH", RACE, {"laps": 2, "cars": 6, "players": 2})
    assert [server.api("POST", f"{RACE}/start")[1]["phase"] for _ in range(2)] == ["lobby", "lobby"]
    wait_for(lambda: race_of(server)["phase"] == "countdown")
    server.kill()
    race = race_of(room.server())
    assert race["laps"] == 2 and [car["driver"] for car in race["cars"]] == 2 * ["keyboard"] + 4 * ["computer"]


def test_a_console_needs_a_ticket_and_drives_the_keyboards_cars(room):
    server = room.server()
    server.api("PATCH", RACE, {"players": 2})
    ticket = server.api("POST", f"{RACE}/ticket")[1]["ticket"]
    console, second = Racer(server), Racer(server)
    console.send("watch", ticket=ticket)
    wait_for(lambda: console.setup)
    second.send("watch", ticket=ticket)
    assert "ticket" in wait_for(lambda: second.state)["error"]
    assert console.setup.cars == 0b11
    console.held = lambda step: True
    server.ctl("race", "start")
    assert wait_for(lambda: console.snapshots and console.snapshots[-1].distances[1])
    assert [car["taken_over"] for car in race_of(server)["cars"][:2]] == [True, False]


def test_an_exhibit_with_no_phones_and_no_tempo_goes_on_after_a_restart(room, tmp_path):
    with wave.open(str(tmp_path / "hum.wav"), "wb") as stem:
        stem.setparams((1, 2, RATE, 0, "NONE", ""))
        stem.writeframes((b"\x00\x10" * 50 + b"\x00\xf0" * 50) * 300)
    server = room.server(tmp_path)
    server.ctl("play")
    server.ctl("race", "repeat", "on")
    server.ctl("race", "start")
    wait_for(lambda: race_of(server)["phase"] == "race")
    assert server.status()["playing"]
    server.stop()
    race = race_of(room.server(tmp_path))
    assert race["phase"] == "lobby" and race["starts_in_seconds"] > 0


@pytest.mark.parametrize("wish", [{"width": 5, "height": 700}, {"width": 400}, {"want": "to win"}, {"speed": 9}])
def test_a_malformed_wish_is_refused(room, wish):
    guest = Racer(room.server(), "guest")
    guest.send("race", **wish)
    assert list(wish)[0] in wait_for(lambda: guest.state.get("error"))
