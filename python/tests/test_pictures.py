"""What shaders draw."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, Array, command, noise, pixel, toy

from lanepipe import Device, Shader
from lanepipe._arrays import from_png, to_png

DTYPES = ["uint8", "uint16", "float32"]
COPY = toy("texelFetch(iChannel0, ivec2(p), 0)")
GRADIENT = toy("vec4(p / iResolution.xy, blue, 1)", "uniform float blue;")


def from_command(folder: Path, *arguments: str | Path) -> Array:
    command("render", *arguments, "--size", "37x19", "-o", folder / "out.png")
    return from_png((folder / "out.png").read_bytes())


def project(folder: Path, *passes: dict[str, object]) -> Path:
    (folder / "project.json").write_text(json.dumps({"renderpass": passes}))
    return folder / "project.json"


def counter(folder: Path) -> Path:
    """Adds `step` to a buffer in each frame."""
    read, buffer = "texelFetch(iChannel0, ivec2(p), 0)", [{"id": 257, "ctype": "buffer", "channel": 0}]
    adding = toy(f"{read} + step", "uniform float step;")
    return project(
        folder,
        {"type": "image", "code": toy(read), "inputs": buffer},
        {"type": "buffer", "name": "Buffer A", "code": adding, "inputs": buffer, "outputs": [{"id": 257}]},
    )


@pytest.mark.parametrize("depth", [8, 16])
def test_a_file_has_the_bytes_of_the_command(tmp_path: Path, depth: int) -> None:
    path = ROOT / "examples/shaders/ripples.glsl"
    expected = from_command(tmp_path, path, "--time=1.5", "--fps=24", "--frames=7..8", f"--depth={depth}")
    actual = Shader.load(path).render((37, 19), time=1.5, fps=24, frame=7, dtype=f"uint{depth}")
    assert actual.dtype == expected.dtype and np.array_equal(actual, expected) and actual.std() > 0


@pytest.mark.parametrize(("shape", "dtype"), [((50, 70), "uint8"), ((9, 5, 3), "uint16"), ((64, 64, 4), "uint8")])
def test_a_texture_has_the_bytes_of_its_png(tmp_path: Path, shape: tuple[int, ...], dtype: str) -> None:
    path, texture = ROOT / "examples/film/grade.glsl", noise(shape, dtype)
    (tmp_path / "in.png").write_bytes(to_png(texture))
    shader = Shader.load(path)
    shader.set("iChannel0", texture)
    shader.set("strength", 0.7)
    expected = from_command(tmp_path, path, "--channel0", tmp_path / "in.png", "--set=strength=0.7")
    assert np.array_equal(shader.render((37, 19)), expected)


def test_a_project_with_a_picture_and_a_video_has_the_bytes_of_the_command(tmp_path: Path) -> None:
    (tmp_path / "a.png").write_bytes(to_png(noise((8, 8, 3), "uint8")))
    subprocess.run("ffmpeg -v error -f lavfi -i testsrc=s=320x240:r=60:d=1 b.avi".split(), cwd=tmp_path, check=True)
    inputs = [{"ctype": "texture", "src": "/a.png", "channel": 0}, {"ctype": "video", "src": "/b.avi", "channel": 1}]
    code = toy("mix(texture(iChannel0, p / 9.0), texture(iChannel1, p / iResolution.xy), 0.5)")
    path = project(tmp_path, {"type": "image", "code": code, "inputs": inputs})
    shader, expected = Shader.load(path), from_command(tmp_path, path, "--frames=20..21")
    frames = [shader.render((37, 19), frame=frame) for frame in range(21)]
    assert shader.warnings == []
    assert np.array_equal(frames[20], expected) and not np.array_equal(frames[0], expected)
    assert (shader.render_batch([{}] * 5, (37, 19), frame=20) == expected).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_strides_go_in_and_out(dtype: str) -> None:
    shader, whole = Shader(COPY, alpha=True), noise((12, 10, 4), dtype)
    swapped = whole.astype(whole.dtype.newbyteorder())
    unaligned = np.frombuffer(bytearray(b"\0" + whole.tobytes()), dtype, offset=1).reshape(whole.shape)
    for view in (whole, whole[::-2, 1::3], whole.transpose(1, 0, 2), np.asfortranarray(whole), swapped, unaligned):
        expected = view.copy()
        shader.set("iChannel0", view)
        view[...] = 0
        assert shader.render(out=view) is view
        assert np.array_equal(view, expected)
    shader.set("iChannel0", np.broadcast_to(whole[0, 0], (3, 5, 4)))
    assert (shader.render((5, 3), dtype=dtype) == whole[0, 0]).all()


@pytest.mark.parametrize(
    ("texel", "expected"), [([0.5], [0.5, 0.5, 0.5, 1]), ([-2, 3], [-2, 3, 0, 1]), ([1, 2, 3], [1, 2, 3, 1])]
)
def test_missing_channels_are_filled_in(texel: list[float], expected: list[float]) -> None:
    shader = Shader(COPY, alpha=True)
    shader.set("iChannel0", np.array([[texel]], np.float32))
    assert pixel(shader) == expected


def test_filter_and_wrap() -> None:
    shader, texture = Shader(toy("texture(iChannel0, vec2(1.125, 0.5))")), np.array([[0, 1]], np.float32)
    shader.set("iChannel0", texture, filter="nearest", wrap="repeat")
    assert pixel(shader)[0] == 0
    shader.set("iChannel0", texture, filter="linear", wrap="repeat")
    assert pixel(shader)[0] == 0.25
    shader.set("iChannel0", texture, wrap="clamp")
    assert pixel(shader)[0] == 1


def test_each_kind_of_uniform() -> None:
    declarations = "uniform bool on; uniform ivec2 n; uniform mat2 m; struct L { vec2 at; }; uniform L l[2];"
    shader = Shader(toy("vec4(on, n.y, (m * vec2(1, 10)).x, l[1].at.y)", declarations), alpha=True)
    matrix = np.array([[1, 2], [3, 4]])
    shader.set("on", True)
    shader.set("n", (0, -16777216))
    shader.set("m", matrix.T)
    shader.set("l[1].at.y", np.float16(0.5))
    assert pixel(shader) == [1, -16777216, (matrix @ [1, 10])[0], 0.5]


def test_macros_and_includes(tmp_path: Path) -> None:
    (tmp_path / "blue.glsl").write_text("#define BLUE 0.25")
    text = toy("vec4(RED, GREEN, BLUE, 0)", '#include "blue.glsl"')
    assert pixel(Shader(text, defines={"RED": 0.5, "GREEN": True}, include_dirs=[tmp_path])) == [0.5, 1, 0.25, 1]


def test_buffers_go_on_with_each_frames_uniforms(tmp_path: Path) -> None:
    shader = Shader.load(counter(tmp_path))
    shader.set("step", 1)
    assert pixel(shader, frame=2)[0] == 3
    shader.set("step", 10)
    assert shader.render_batch([{}, {"step": 2}], (1, 1), frame=3, dtype="float32")[:, 0, 0, 0].tolist() == [40, 8]
    assert pixel(shader, frame=3)[0] == 13
    assert pixel(shader, frame=3)[0] == 40


@pytest.mark.parametrize("threads", [1, 3, 8, 32])
def test_a_batch_equals_single_pictures(threads: int) -> None:
    shader = Shader(GRADIENT, device=Device(threads=threads))
    shader.set("blue", 1)
    parameters = [{"blue": number / 40} if number % 3 else {} for number in range(20)]
    pictures = shader.render_batch(iter(parameters), (37, 19), dtype="uint16")
    assert pixel(shader)[2] == 1
    for values, picture in zip(parameters, pictures):
        shader.set("blue", values.get("blue", 1))
        assert np.array_equal(picture, shader.render((37, 19), dtype="uint16"))


def test_a_batch_takes_textures_and_out() -> None:
    textures, out = noise((9, 6, 5, 4), "uint8"), np.zeros((9, 4, 6, 5), np.uint8)
    shader = Shader(COPY, alpha=True)
    shader.render_batch([{"iChannel0": texture} for texture in textures], out=out.transpose(0, 2, 3, 1))
    assert np.array_equal(out.transpose(0, 2, 3, 1), textures)
    assert shader.render_batch([], (5, 6)).shape == (0, 6, 5, 4)


def test_a_notebook_gets_a_png() -> None:
    shader = Shader(GRADIENT)
    assert np.array_equal(from_png(shader._repr_png_()), shader.render((640, 360)))


def test_warnings_follow_the_textures() -> None:
    shader = Shader(COPY)
    assert shader.warnings == ["warning: channel 0 has no texture, so it samples as black"]
    shader.set("iChannel0", noise((2, 2), "uint8"))
    assert shader.warnings == []
