"""Times 1,000 small pictures of one shader, compiling included: as a batch, one by one, and with moderngl on llvmpipe.

Each figure is the median of several new processes. It needs the installed wheel, moderngl, and Mesa's EGL.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanepipe import Shader

COUNT, SIDE = 1000, 64
PARAMETERS = [{"iTime": number / 100} for number in range(COUNT)]
VERTEX = "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"
FRAGMENT = """#version 330
uniform float iTime;
uniform vec3 iResolution;
const int iFrame = 0;
out vec4 pixel_color;
%s
void main() { mainImage(pixel_color, gl_FragCoord.xy); pixel_color.a = 1.0; }"""

Pictures = NDArray[np.uint8]


def in_a_batch(text: str) -> Pictures:
    return Shader(text).render_batch(PARAMETERS, (SIDE, SIDE))


def one_by_one(text: str) -> Pictures:
    shader, pictures = Shader(text), np.empty((COUNT, SIDE, SIDE, 4), np.uint8)
    for values, picture in zip(PARAMETERS, pictures):
        shader.set("iTime", values["iTime"])
        shader.render(out=picture)
    return pictures


def with_moderngl(context: Any, text: str) -> Pictures:
    program, pictures = context.program(VERTEX, FRAGMENT % text), np.empty((COUNT, SIDE, SIDE, 4), np.uint8)
    program["iResolution"], clock = (SIDE, SIDE, 1), program["iTime"]
    triangle, target = context.vertex_array(program, []), context.framebuffer(context.renderbuffer((SIDE, SIDE)))
    target.use()
    for values, picture in zip(PARAMETERS, pictures):
        clock.value = values["iTime"]
        triangle.render(vertices=3)
        target.read_into(picture, components=4)
    return pictures[:, ::-1]


def prepare(way: str) -> Callable[[str], Pictures]:
    """Imports, and making a context, are not timed."""
    if way != "llvmpipe":
        return in_a_batch if way == "batch" else one_by_one
    context = importlib.import_module("moderngl").create_context(standalone=True, backend="egl")
    if "llvmpipe" not in context.info["GL_RENDERER"]:
        sys.exit(f"EGL gives {context.info['GL_RENDERER']}, not llvmpipe")
    return functools.partial(with_moderngl, context)


def measure(way: str, shader: Path, output: Path) -> None:
    draw, text = prepare(way), shader.read_text()
    start = time.perf_counter()
    pictures = draw(text)
    print(time.perf_counter() - start)
    np.save(output, pictures[::50])


def compare(shader: Path, runs: int, output: Path) -> None:
    seconds: dict[str, list[float]] = {"llvmpipe": [], "batch": [], "single": []}
    pictures, environment = {}, {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}
    for way in list(seconds) * runs:
        line = [sys.executable, __file__, str(shader), "--measure", way, str(output)]
        seconds[way].append(float(subprocess.check_output(line, env=environment)))
        pictures[way] = np.load(output).astype(int)
    for way in seconds:
        median, error = statistics.median(seconds[way]), np.abs(pictures[way] - pictures["llvmpipe"]).mean()
        share = median / statistics.median(seconds["llvmpipe"])
        print(f"{shader.name:14} {way:8} {median * 1000:6.0f} ms, {share:.2f} of llvmpipe's; mean error {error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", nargs="+", type=Path, help="Shadertoy shaders that read iTime, and no channel")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return measure(arguments.measure[0], arguments.shaders[0], Path(arguments.measure[1]))
    with tempfile.TemporaryDirectory() as folder:
        for shader in arguments.shaders:
            compare(shader, arguments.runs, Path(folder, "pictures.npy"))


if __name__ == "__main__":
    main()
