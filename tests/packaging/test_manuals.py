"""The man pages as man shows them, and the completions in their shells."""

import os
import pty
import re
import select
import subprocess

import pytest

from programs.process import PATIENCE_S

SETUP = {
    "bash": "for file in $PREFIX/share/bash-completion/completions/*; do . $file; done",
    "zsh": "fpath+=($PREFIX/share/zsh/site-functions); autoload compinit; compinit -uD",
}
SHELLS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-fi"]}

COMPLETIONS = {
    "tutti spat": "tutti spatialise",
    "tutti ctl unmute-l": "tutti ctl unmute-layer",
    "tutti ctl --session hall --json mode sp": "tutti ctl --session hall --json mode spread",
    "tutti ctl --server http://hall:80/ unl": "tutti ctl --server http://hall:80/ unlock",
    "tutti ctl race difficulty h": "tutti ctl race difficulty hard",
    "tutti ctl race laps --sess": "tutti ctl race laps --session",
    "tutti ctl switch verse --on ph": "tutti ctl switch verse --on phrase",
    "tutti render --spea": "tutti render --speakers",
    "tutti check --json mote": "tutti check --json motet.zip",
    "tutti-server --tls-k": "tutti-server --tls-key",
    "tutti-server --library mo": "tutti-server --library more",
    "tutti-speaker --list-d": "tutti-speaker --list-devices",
    "tutti-speaker --name mote": "tutti-speaker --name mote",
}


def output(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, check=True, **more)
    assert done.stderr == ""
    return done.stdout


def letters(text):
    return re.sub(r"[^\w|-]", "", text)


def test_every_line_of_every_help_is_in_a_man_page(prefix):
    commands = re.findall(r"^  ([a-z]+)  ", output(prefix / "bin/tutti", "--help"), re.M)
    assert "ctl" in commands
    requests = [[program.name, "--help"] for program in (prefix / "bin").iterdir()]
    requests += [["tutti", command, "--help"] for command in commands] + [["tutti", "ctl", "race", "help"]]
    for words in requests:
        env = {**os.environ, "LC_ALL": "C"}
        page = output("man", "--warnings", "-M", prefix / "share/man", "-".join(words[:-1]), env=env)
        for line in output(prefix / "bin" / words[0], *words[1:]).splitlines():
            assert letters(line.removeprefix("Usage:")) in letters(page)


def press_tab(shell, lines, folder, env):
    """Types each line and a tab at a terminal, and then has the shell echo what became of it."""
    keys = SETUP[shell] + "\n" + "".join(f"{line}\t\x01echo 'got'= \n" for line in lines)
    ours, theirs = pty.openpty()
    process = subprocess.Popen(["setsid", "--ctty", *SHELLS[shell]], cwd=folder, env=env, stdin=theirs, stdout=theirs,
                               stderr=theirs)
    screen = ""
    try:
        os.write(ours, keys.encode())
        while len(results := re.findall(r"got= (.*?)\r", screen)) < len(lines):
            assert select.select([ours], [], [], PATIENCE_S)[0], screen
            screen += os.read(ours, 4096).decode(errors="replace")
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    return results


def ask_fish(line, folder, env):
    script = "for file in $PREFIX/share/fish/vendor_completions.d/*; source $file; end; complete -C $argv[1]"
    offers = output("fish", "--no-config", "-c", script, line, cwd=folder, env=env).splitlines()
    start, typed = line.rsplit(" ", 1)
    words = [offer.split("\t")[0] for offer in offers if offer.startswith(typed)]
    return f"{start} {' '.join(words) or typed}"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_shell_completes_commands_options_choices_and_files(prefix, tmp_path, shell):
    (tmp_path / "motet.zip").touch()
    (tmp_path / "more").mkdir()
    env = {"HOME": str(tmp_path), "PREFIX": str(prefix), "TERM": "xterm", "PATH": f"{prefix}/bin:/usr/bin:/bin"}
    if shell == "fish":
        completed = [ask_fish(line, tmp_path, env) for line in COMPLETIONS]
    else:
        completed = press_tab(shell, list(COMPLETIONS), tmp_path, env)
    assert [line.rstrip("/") for line in completed] == list(COMPLETIONS.values())
