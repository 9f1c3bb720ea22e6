"""Each mistake raises an exception that names it."""

from __future__ import annotations

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from support import ENDLESS, pixel, toy

from lanepipe import Device, Shader, ShaderError

TEXT = toy("texture(iChannel0, p) + vec4(tint, count)", "uniform vec3 tint; uniform int count;")

# As text, since most of them would not pass the type checker.
MISTAKES = [
    ("shader.set('tnit', 1)", ValueError, "no uniform `tnit`; did you mean `tint`?"),
    ("shader.set('iChanel0', zeros((2, 2), 'uint8'))", ValueError, "did you mean `iChannel0`?"),
    ("shader.set(0, 1)", TypeError, "name must be a str, not 0"),
    ("shader.set('tint', (1, 2))", ValueError, "`tint` has type vec3 and takes 3 numbers, but was given 2"),
    ("shader.set('tint', 'red')", TypeError, "`tint` takes numbers, not 'red'"),
    ("shader.set('tint', None)", TypeError, "`tint` takes numbers, not None"),
    ("shader.set('tint', [1, [2, 3]])", (ValueError, TypeError), "`tint`"),
    ("shader.set('tint', (1, 2, 3), wrap='clamp')", ValueError, "`tint` is not a sampler"),
    ("shader.set('count', 1.5)", ValueError, "`count` has type int, which cannot hold 1.5"),
    ("shader.set('iChannel0', 'a.png')", TypeError, "`iChannel0` must be an array, not 'a.png'"),
    ("shader.set('iChannel0', zeros((2, 2)))", TypeError, "`iChannel0` must be uint8, uint16 or float32, not float64"),
    ("shader.set('iChannel0', zeros((3, 8, 8), 'uint8'))", ValueError, "not (3, 8, 8)"),
    ("shader.set('iChannel0', zeros((0, 8), 'uint8'))", ValueError, "`iChannel0` is 8x0"),
    ("shader.set('iChannel0', zeros((2, 2), 'uint8'), filter='cubic')", ValueError, "filter must be one of 'nearest'"),
    ("shader.render()", TypeError, "either a size"),
    ("shader.render(64)", TypeError, "size must be two whole numbers, (width, height), not 64"),
    ("shader.render((8, 4.5))", TypeError, "not (8, 4.5)"),
    ("shader.render((8, -1))", ValueError, "size is 8x-1"),
    ("shader.render((10**6, 10**6))", ValueError, "from 1 to 16384"),
    ("shader.render((8, 8), dtype=float)", TypeError, "dtype must be uint8, uint16 or float32, not float64"),
    ("shader.render((8, 8), time='1')", TypeError, "time must be a number, not '1'"),
    ("shader.render((8, 8), time=float('nan'))", ValueError, "time must be finite"),
    ("shader.render((8, 8), frame=0.5)", TypeError, "frame must be a whole number"),
    ("shader.render((8, 8), frame=-1)", ValueError, "frame must be from 0"),
    ("shader.render((8, 8), fps=0)", ValueError, "fps must be positive"),
    ("shader.render(out=[])", TypeError, "out must be a NumPy array, not list"),
    ("shader.render(out=zeros((2, 2, 4), 'int32'))", TypeError, "out must be uint8, uint16 or float32, not int32"),
    ("shader.render(out=zeros((2, 2, 3), 'uint8'))", ValueError, "shape (height, width, 4), not (2, 2, 3)"),
    ("shader.render(out=zeros(4, 'uint8'))", ValueError, "not (4,)"),
    ("shader.render((2, 3), out=zeros((2, 3, 4), 'uint8'))", ValueError, "shape (3, 2, 4), not (2, 3, 4)"),
    ("shader.render(dtype='uint16', out=zeros((2, 2, 4), 'uint8'))", TypeError, "out is uint8, but dtype is uint16"),
    ("shader.render(out=np.frombuffer(bytes(4), 'uint8').reshape(1, 1, 4))", ValueError, "out is read-only"),
    ("shader.render_batch([{}], out=zeros((2, 1, 1, 4), 'uint8'))", ValueError, "shape (1, height, width, 4)"),
    ("shader.render_batch({'count': [1, 2]}, (1, 1))", TypeError, "parameters[0] must be a dict"),
    ("shader.render_batch([{}, {'count': 'x'}], (1, 1))", TypeError, "parameters[1]: `count` takes numbers"),
    ("shader.render_batch([{}] * 50 + [{'cuont': 1}] * 50, (1, 1))", ValueError, "parameters[50]: there is no uniform"),
    ("Shader('shaders/sea.glsl')", TypeError, "Shader.load takes a file"),
    ("Shader(Path('sea'))", TypeError, "Shader.load takes a file"),
    ("Shader(TEXT, include_dirs='lib')", TypeError, "include_dirs must be a list"),
    ("Shader(TEXT, device='cpu')", TypeError, "device"),
    ("Shader.load('absent.glsl')", FileNotFoundError, "absent.glsl"),
    ("Device(threads=-1)", ValueError, "threads"),
    ("Device(backend='gpu')", ValueError, "backend must be one of 'auto', 'llvm', 'cranelift', 'interp', not 'gpu'"),
    ("Device(timeout=-1)", ValueError, "timeout"),
]


@pytest.mark.parametrize(("mistake", "kind", "words"), MISTAKES, ids=[mistake for mistake, _, _ in MISTAKES])
def test_a_mistake_is_named_and_changes_nothing(mistake: str, kind: type[Exception], words: str) -> None:
    shader = Shader(TEXT)
    shader.set("tint", (1, 2, 3))
    with pytest.raises(kind, match=re.escape(words)):
        eval(mistake, {**globals(), "shader": shader, "zeros": np.zeros})
    assert pixel(shader) == [1, 2, 3, 1]


def test_a_rejected_shader_carries_its_line_to_other_processes(tmp_path: Path) -> None:
    path = tmp_path / "a.frag"
    path.write_text("void main() {\n  gl_FragColor = colour;\n}")
    with pytest.raises(ShaderError) as raised:
        Shader.load(path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line, error.column, error.source_line) == (str(path), 2, 18, "  gl_FragColor = colour;")
    assert str(error).startswith(f"{path}:2:18: error:") and str(error).endswith("^^^^^^")


def test_an_endless_loop_is_placed() -> None:
    with pytest.raises(ShaderError, match="is a loop endless") as raised:
        Shader(ENDLESS, device=Device(timeout=0.05)).render((1, 1))
    assert raised.value.line == 3


def test_a_picture_that_cannot_be_decoded_is_named(tmp_path: Path) -> None:
    (tmp_path / "a.png").write_text("not a picture")
    inputs = '[{"ctype": "texture", "src": "/a.png", "channel": 0}]'
    code = toy("texture(iChannel0, p)").strip()
    (tmp_path / "p.json").write_text(f'{{"renderpass": [{{"type": "image", "code": "{code}", "inputs": {inputs}}}]}}')
    with pytest.raises(OSError, match="cannot read .*a.png"):
        Shader.load(tmp_path / "p.json")
