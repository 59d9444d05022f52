import pytest

from machines import Site


@pytest.fixture
def site(room, monkeypatch):
    monkeypatch.delenv("DBUS_SYSTEM_BUS_ADDRESS", raising=False)
    made = Site(room)
    yield made
    made.close()
