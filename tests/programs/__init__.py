"""Runs Tutti's programs on loopback, each with folders of its own."""

from .process import BIN, REPOSITORY, wait_for
from .room import Room
from .stand_in import StandIn

__all__ = ["BIN", "REPOSITORY", "Room", "StandIn", "wait_for"]
