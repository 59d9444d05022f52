"""A phone or a console that talks the race's protocol, written from docs/development/races.md."""

import contextlib
import json
import threading
import time
from types import SimpleNamespace

import websocket

from programs import StandIn, wait_for

SETUP, SNAPSHOT, THROTTLE = 3, 4, 5
RATE, STEP_FRAMES = 48000, 400


def numbers(message):
    found, value, shift = [], 0, 0
    for byte in message[1:]:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            found.append(value >> 1 ^ -(value & 1))
            value = shift = 0
    return found


def encode(kind, *values):
    message = [kind]
    for value in values:
        folded = value << 1 ^ value >> 63
        while folded > 127:
            message.append(folded & 127 | 128)
            folded >>= 7
        message.append(folded)
    return bytes(message)


def server_frame():
    return time.clock_gettime(time.CLOCK_MONOTONIC_RAW) * RATE


class Racer(StandIn):
    """Reads on a thread of its own. Set `held` to drive, and to None to go silent."""

    def __init__(self, server, name=None, **hello):
        super().__init__(server, name, **{"kind": "phone", **hello} if name else {})
        self.status = self.setup = self.state = self.held = self.car = None
        self.snapshots = []
        self.socket.settimeout(None)
        threading.Thread(target=self._read, daemon=True).start()
        if name:
            wait_for(lambda: self.state)
            threading.Thread(target=self._keep_seat, daemon=True).start()

    def _keep_seat(self):
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while True:
                time.sleep(1)
                self.send("report")

    def _read(self):
        with contextlib.suppress(websocket.WebSocketException, OSError):
            while message := self.socket.recv():
                self._take_text(json.loads(message)) if isinstance(message, str) else self._take_binary(message)

    def _take_text(self, message):
        setattr(self, {"race": "status"}.get(message["type"], "state"), message)

    def _take_binary(self, message):
        values = numbers(message)
        if message[0] == SETUP:
            number, _, _, _, _, _, start, beat, screens = values[:9]
            shapes = list(zip(values[9 : 9 + 2 * screens : 2], values[10 : 10 + 2 * screens : 2]))
            screen, placed, cars = values[-3:]
            self.setup = SimpleNamespace(
                number=number, start=start, beat=beat, shapes=shapes, screen=screen, placed=placed, cars=cars
            )
            return
        cars = [values[at : at + 19] for at in range(4, len(values), 19)]
        self.snapshots.append(SimpleNamespace(step=values[1], distances=[car[0] for car in cars], cars=cars))
        if self.held is not None:
            step = int(server_frame() - self.setup.start) // STEP_FRAMES
            self.throttle(self.setup.cars.bit_length() - 1 if self.car is None else self.car, step, self.held(step))

    def throttle(self, car, step, held):
        self.socket.send_binary(encode(THROTTLE, self.setup.number, car, max(step, -1000), int(held)))

    def wait_for_phase(self, phase, seconds=40):
        wait_for(lambda: self.status and self.status["phase"] == phase, seconds)
        return self.status
