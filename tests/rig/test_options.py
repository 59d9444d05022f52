"""The timetable of a run, and the options that leave nothing to measure."""

import numpy as np
import pytest

from . import BAR_S
from .options import parse_options, settled_s, switch_times_s

SWITCH_RUN = ["--server", "true", "--speaker", "true", "--switch", "true"]


def test_switches_are_seeded_and_leave_time_for_an_answer() -> None:
    options = parse_options([*SWITCH_RUN, "--switch-every", "6"])
    times_s = switch_times_s(options)
    assert len(times_s) == 11 and times_s[0] >= settled_s(options)
    assert np.diff([*times_s, options.seconds]).min() >= 2 * BAR_S
    assert times_s == switch_times_s(options)
    options.seed += 1
    assert times_s != switch_times_s(options)


@pytest.mark.parametrize("option, value", [("--seconds", "25"), ("--switch-every", "3"), ("--repeats", "2")])
def test_a_hopeless_run_is_refused_by_name(option: str, value: str, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit):
        parse_options([*SWITCH_RUN, option, value])
    assert f"error: {option} " in capsys.readouterr().err
