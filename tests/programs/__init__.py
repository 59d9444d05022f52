"""Runs Tutti's programs on loopback, each with folders of its own."""

from .process import BIN, LONG, REPOSITORY, wait_for
from .room import Room
from .stand_in import StandIn

__all__ = ["BIN", "LONG", "REPOSITORY", "Room", "StandIn", "wait_for"]
