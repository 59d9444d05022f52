"""What the build says and finds on systems that are not this one."""

import os
import subprocess

import pytest

from programs import REPOSITORY


@pytest.mark.parametrize("glibc, refused", [("2.9", True), ("2.35", True), ("2.36", False), ("2.100", False)])
def test_a_system_that_is_too_old_is_told_so_before_anything_is_installed(tmp_path, glibc, refused):
    stand_ins = {"getconf": f"echo glibc {glibc}", "dpkg-query": "exit 1", "apt-get": f"touch {tmp_path}/installed",
                 "sudo": 'exec "$@"'}
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    done = subprocess.run([REPOSITORY / "tools/packages", "speaker"], capture_output=True, text=True,
                          env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (done.returncode != 0) == refused != (tmp_path / "installed").exists()
    assert (f"it has glibc {glibc}" in done.stderr and "Debian 12" in done.stderr) == refused


def find_wasi(folder, *options, **variables):
    (folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.20)
        project(finding NONE)
        include({REPOSITORY}/cmake/wasi.cmake)
        message("${{TUTTI_WASI_TARGET}} in ${{TUTTI_WASI_SYSROOT}}")""")
    return subprocess.run(["cmake", "-S", folder, "-B", folder / "build", *options], capture_output=True, text=True,
                          env={"PATH": os.environ["PATH"], **variables})


@pytest.mark.parametrize("place", ["", "share/wasi-sysroot", "wasm32-wasi"])
@pytest.mark.parametrize("target", ["wasm32-wasi", "wasm32-wasip1"])
def test_wasi_libc_is_found_where_each_distribution_puts_it(tmp_path, place, target):
    (tmp_path / place / "lib" / target).mkdir(parents=True)
    (tmp_path / place / "lib" / target / "crt1-reactor.o").touch()
    assert find_wasi(tmp_path, f"-DCMAKE_PREFIX_PATH={tmp_path}").stderr == f"{target} in {tmp_path / place}\n"


def test_a_wrong_place_for_wasi_libc_is_named(tmp_path):
    done = find_wasi(tmp_path, "-DTUTTI_WASI_SYSROOT=/nowhere")
    assert done.returncode != 0 and "not in /nowhere" in done.stderr
