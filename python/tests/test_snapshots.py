"""The pytest fixture."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pytest
from support import Array, command, noise, python, toy

from lanepipe import Snapshot
from lanepipe._arrays import from_png

TESTS = """
import lanepipe, pytest

def test_shader(lanepipe_snapshot):
    lanepipe_snapshot(lanepipe.Shader.load("a.glsl"))

class TestNames:
    @pytest.mark.parametrize("word", ["a/b", "a_b", "a" * 300])
    def test_words(self, lanepipe_snapshot, word):
        lanepipe_snapshot(list(word.encode()))
        lanepipe_snapshot(2)
        lanepipe_snapshot(3, "../third")
        lanepipe_snapshot(4, "fourth.actual")
        lanepipe_snapshot(5, "fourth")
"""


def check(folder: Path, array: Array, updates: bool = False) -> None:
    Snapshot(folder, "test", updates)(array)


def files(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


def test_a_run_fails_updates_and_passes(tmp_path: Path) -> None:
    def run(*options: str, status: int) -> str:
        return python("-m", "pytest", *options, folder=tmp_path, status=status).stdout

    (tmp_path / "test_a.py").write_text(TESTS)
    (tmp_path / "a.glsl").write_text(toy("vec4(p.x / 320.0)"))
    assert "4 failed" in run(status=1) and not (tmp_path / "snapshots").exists()
    run("--lanepipe-update", status=0)
    assert "4 passed" in run(status=0)
    saved = tmp_path / "snapshots/test_a"
    assert len(files(saved)) == 16
    command("render", tmp_path / "a.glsl", "--size=320x180", "--expect", saved / "test_shader.png")

    (tmp_path / "a.glsl").write_text(toy("vec4(p.x / 320.0) + float(p == vec2(0.5))"))
    report = run(status=1)
    assert "3 of 230400 values differ; the first, at [179, 0, 0], was 0 and is 255" in report
    assert "test_shader.diff.png" in report and "--lanepipe-update" in report


@pytest.mark.parametrize(
    ("shape", "dtype", "ending", "red"),
    [
        ((5, 7), "uint8", "png", [4, 6]),
        ((5, 7, 3), "uint16", "png", [4, 6]),
        ((5, 7, 1), "uint8", "npy", [4, 6]),
        ((5, 7), "float32", "npy", [4, 6]),
        ((2, 5, 7, 4), "int32", "npy", [9, 6]),
    ],
)
def test_one_changed_bit_shows(tmp_path: Path, shape: tuple[int, ...], dtype: str, ending: str, red: object) -> None:
    array = noise(shape, dtype)
    check(tmp_path, array, updates=True)
    changed = array.copy()
    changed.reshape(-1).view(np.uint8)[-array.itemsize] ^= 1
    with pytest.raises(AssertionError, match=f"1 of {array.size} values differ"):
        check(tmp_path, changed)
    assert files(tmp_path) == [f"test.actual.{ending}", "test.diff.png", f"test.{ending}"]
    picture = from_png((tmp_path / "test.diff.png").read_bytes())
    assert np.argwhere((picture == (255, 0, 0)).all(axis=2)).tolist() == [red]
    check(tmp_path, np.asfortranarray(array))
    assert files(tmp_path) == [f"test.{ending}"]


def test_nans_are_equal_but_types_and_shapes_count(tmp_path: Path) -> None:
    array = np.array([[np.nan, np.inf, 0]], np.float32)
    check(tmp_path, array, updates=True)
    check(tmp_path, array)
    for other, words in [(array.astype(float), "not float64"), (array[0], r"of shape \(3,\)"), (array + 1, "1 of 3")]:
        with pytest.raises(AssertionError, match=words):
            check(tmp_path, other)


@pytest.mark.parametrize("name", ["test.png", "test.npy"])
@pytest.mark.parametrize("contents", [b"", b"version 1 of a pointer to a large file"])
def test_a_broken_snapshot_fails_and_can_be_updated(tmp_path: Path, name: str, contents: bytes) -> None:
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(AssertionError, match="cannot be read"):
        check(tmp_path, np.zeros(2))
    check(tmp_path, np.zeros(2), updates=True)
    assert files(tmp_path) == ["test.npy"]


def test_wrong_uses_are_named(tmp_path: Path) -> None:
    snapshot = Snapshot(tmp_path, "test", True)
    with pytest.raises(TypeError, match="not of 'text'"):
        snapshot("text")
    snapshot(1, "twice")
    with pytest.raises(ValueError, match="named 'twice'"):
        snapshot(2, "twice")
