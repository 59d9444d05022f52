import subprocess

import pytest

from programs import BIN


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The build that is under test, installed."""
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", folder], check=True, stdout=subprocess.DEVNULL)
    return folder
