"""The command, and `use`. The system has libglvnd with its development packages, which lanepipe must hide."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import ENDLESS, command, environment, python

import lanepipe

PROGRAM = Path(__file__).with_name("draw_with_opengl.py")
USE = "import lanepipe, os, runpy, subprocess, sys; lanepipe.use()"
DRAW = f"runpy.run_path({str(PROGRAM)!r})"


def test_the_command_has_its_name_version_and_statuses() -> None:
    assert command("--version").stdout == f"lanepipe {lanepipe.__version__}\n"
    assert "Usage: lanepipe render" in command("render", status=2).stderr
    assert command("run", "--", "sh", "-c", "exit 7", status=7).stderr == ""


def test_ctrl_c_ends_the_command(tmp_path: Path) -> None:
    (tmp_path / "a.glsl").write_text(ENDLESS.replace("sin(c", "texture(iChannel0, p) + sin(c"))
    line = [sys.executable, "-m", "lanepipe", "bench", str(tmp_path / "a.glsl"), "--timeout=1000"]
    with subprocess.Popen(line, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr and "has no texture" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) != 0 and "Traceback" not in process.stderr.read()


def test_run_finds_the_driver() -> None:
    assert command("run", "--", sys.executable, PROGRAM).stdout == "drawn\n"


def test_use_serves_this_process_and_its_children() -> None:
    child = f"subprocess.run([sys.executable, {str(PROGRAM)!r}])"
    ended = python("-u", "-c", f"{USE}; {DRAW}; {child}; print(os.environ['MUJOCO_GL'], 'numpy' in sys.modules)")
    assert (ended.stdout, ended.stderr) == ("drawn\ndrawn\negl False\n", "")


def test_use_may_come_again_and_under_run() -> None:
    script = f"{USE}; {DRAW}; lanepipe.use(); {DRAW}"
    assert python("-c", script).stdout == command("run", "--", sys.executable, "-c", script).stdout == "drawn\n" * 2


def test_the_driver_and_a_shader_each_use_their_own_llvm() -> None:
    shader = "lanepipe.Shader('void main() { gl_FragColor = vec4(1); }', device=lanepipe.Device(backend='llvm'))"
    script = f"{USE}; {DRAW}; print({shader}.render((1, 1)).sum())"
    assert python("-c", script, variables={"LANEPIPE_BACKEND": "llvm"}).stdout == "drawn\n1020\n"


@pytest.mark.parametrize("soname", ["libEGL.so.1", "libGL.so.1"])
def test_use_names_another_opengl(soname: str) -> None:
    complaint = python("-c", f"import ctypes; ctypes.CDLL({soname!r}); {USE}", status=1).stderr.splitlines()[-1]
    assert complaint.startswith("RuntimeError: another OpenGL is already loaded") and soname in complaint


def test_use_warns_of_a_module_that_has_chosen_its_platform() -> None:
    script = f"import sys; sys.modules['mujoco'] = sys; {USE}"
    assert "mujoco is already imported" in python("-c", script).stderr
    assert python("-c", script, variables={"MUJOCO_GL": "egl"}).stderr == ""
