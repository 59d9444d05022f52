"""One running program and its log."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TUTTI_BIN", REPOSITORY / "build/bin")).resolve()
LONG = bool(os.environ.get("TUTTI_LONG"))
PATIENCE_S = 30  # only a failing test waits this long


def wait_for(condition, patience_s=PATIENCE_S):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def environment(home, **more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "TUTTI_HOST_KEY"))}
    leaks = f"suppressions='{Path(__file__).with_name('leaks.txt')}':print_suppressions=0"
    return {**kept, "HOME": str(home), "LSAN_OPTIONS": leaks, **more}


class Process:
    def __init__(self, command, env, log_path):
        self.log_path = log_path
        with open(log_path, "w") as log:
            self.process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def log(self):
        return self.log_path.read_text()

    def wait_for_log(self, pattern):
        wait_for(lambda: re.search(pattern, self.log) or self.process.poll() is not None)
        match = re.search(pattern, self.log)
        assert match, self.log
        return match

    def memory_kb(self, figure="VmRSS"):
        """What it holds now, or with "VmHWM" the most that it has held."""
        return int(re.search(rf"{figure}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1])

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Returns the exit status."""
        self.signal(signal.SIGCONT)
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.kill()
