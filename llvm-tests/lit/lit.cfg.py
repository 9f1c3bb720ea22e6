"""lit's settings. `cargo test` passes the parameters `lanepipe` and `fixed_function`, which are commands, and
`output`, a folder.
"""

import os
import shlex
import subprocess
from typing import Any

import lit.formats  # type: ignore

config: Any = globals()["config"]
params: dict[str, str] = globals()["lit_config"].params
tools: str = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()

config.name = "lanepipe"
config.suffixes = [".frag", ".test"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = params["output"]
config.environment["PATH"] = tools + os.pathsep + os.environ["PATH"]


def only(function: str) -> str:
    """A filter that keeps one function of LLVM's IR or of assembly."""
    return f"sed -nE '/^(define.*@)?{function}[:(]/,/^([}}]|.Lfunc_end)/p'"


# `%avx2` is the file's assembly for that CPU, with one register to a value. With the state fixed, it is the shader
# and little else.
config.substitutions += [
    # On x86 a constant operand is a load, which may be far from its use.
    ("%literal-ir", "%fixed --emit llvm-ir --target aarch64 --lanes 4"),
    ("%sse2", "%fixed --emit asm --target i386 --cpu pentium4 --no-fma --lanes 4"),
    ("%sse4", "%fixed --emit asm --target x86_64 --cpu x86-64-v2 --no-fma --lanes 4"),
    ("%avx2", "%fixed --emit asm --target x86_64 --cpu haswell --lanes 8"),
    ("%avx512", "%fixed --emit asm --target x86_64 --cpu skylake-avx512 --lanes 16"),
    ("%neon", "%fixed --emit asm --target aarch64 --lanes 4"),
    ("%llvm-ir", "%fixed --emit llvm-ir --target x86_64 --cpu haswell --lanes 8"),
    ("%fixed", "%compile --fixed-state"),
    ("%compile", shlex.quote(params["lanepipe"]) + ' compile "%s"'),
    ("%lanepipe", shlex.quote(params["lanepipe"])),
    ("%draw", 'rm -rf "%t" && ' + shlex.quote(params["fixed_function"]) + ' "%t"'),
    ("%entry", only("lanepipe_entry")),
    ("%prologue", only("lanepipe_prologue")),
]
