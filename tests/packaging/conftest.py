import subprocess
import tempfile
from pathlib import Path

import pytest

from machine import Machine, as_root, build_packages
from programs import BIN, REPOSITORY


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The build that is under test, installed."""
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", folder], check=True, stdout=subprocess.DEVNULL)
    return folder


@pytest.fixture
def machine(tmp_path, request):
    """A parameter names more packages to install."""
    packages = build_packages(REPOSITORY)
    # The services may write to /dev/shm, so the virtual sound card goes there.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as shared:
        made = Machine(tmp_path / "root", Path(shared))
        try:
            made.make(packages, getattr(request, "param", ()))
            made.boot()
            yield made
        finally:
            if made.container and made.container.poll() is None:
                print(made.run("journalctl --no-pager -u 'tutti-*' -u 'user@*'"))
            made.cut_power()
            as_root("rm", "-rf", "--one-file-system", made.root)
