"""Threads, forks, signals and the exit."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import FrameType

import numpy as np
import pytest
from support import ENDLESS, noise, pixel, python, toy

from lanepipe import Device, Shader, ShaderError

TINTED = toy("texture(iChannel0, p / 11.0) * tint + iTime", "uniform float tint;")


def tinted(threads: int) -> Shader:
    shader = Shader(TINTED, device=Device(threads=threads))
    shader.set("iChannel0", noise((16, 16, 4), "uint8"))
    shader.set("tint", 0.5)
    return shader


def draw(shader: Shader, number: int) -> bytes:
    batch = shader.render_batch([{"tint": number / 64}, {}] * 2, (37, 19))
    return batch.tobytes() + shader.render((137, 19), time=number / 100).tobytes()


@contextmanager
def ctrl_c_soon(handler: Callable[[int, FrameType | None], object] = signal.default_int_handler) -> Iterator[None]:
    """Has another thread send the signal, which it can only if the GIL is free."""
    before = signal.signal(signal.SIGINT, handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        yield
    finally:
        timer.join()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("threads", [3, 8, 32])
def test_threads_share_a_shader(threads: int) -> None:
    shader, alone = tinted(threads), tinted(1)
    with ThreadPoolExecutor(threads) as pool:
        assert list(pool.map(draw, [shader] * 64, range(64))) == [draw(alone, number) for number in range(64)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [3, 8, 32])
def test_forked_workers_draw_while_threads_do(threads: int) -> None:
    shader, done = tinted(threads), threading.Event()
    expected = draw(shader, 5)

    def keep_drawing() -> None:
        while not done.is_set():
            assert draw(shader, 5) == expected

    def work() -> None:
        assert draw(shader, 5) == expected == draw(tinted(2), 5)

    workers = [multiprocessing.get_context("fork").Process(target=work, daemon=True) for _ in range(6)]
    with ThreadPoolExecutor() as pool:
        drawing = [pool.submit(keep_drawing) for _ in range(2)]
        for worker in workers:
            worker.start()
        done.set()
    for worker in workers:
        worker.join(120)
    assert [worker.exitcode for worker in workers] == [0] * 6
    assert [thread.exception() for thread in drawing] == [None, None]


@pytest.mark.parametrize("is_batch", [False, True])
def test_ctrl_c_stops_an_endless_loop(is_batch: bool) -> None:
    shader = Shader(ENDLESS, device=Device(timeout=1e6, threads=3))
    with pytest.raises(KeyboardInterrupt), ctrl_c_soon():
        shader.render_batch([{}] * 9, (64, 64)) if is_batch else shader.render((64, 64))
    shader.set("end", 1000)
    assert pixel(shader)[3] == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_ctrl_c_stops_a_forked_worker() -> None:
    pixel(tinted(1))
    worker = multiprocessing.get_context("fork").Process(target=test_ctrl_c_stops_an_endless_loop, args=[False])
    worker.start()
    worker.join(120)
    worker.kill()
    assert worker.exitcode == 0


def test_ctrl_c_does_not_fail_other_threads() -> None:
    shader = Shader(ENDLESS, device=Device(timeout=2))
    with ThreadPoolExecutor() as pool:
        other = pool.submit(shader.render, (1, 1))
        with pytest.raises(KeyboardInterrupt), ctrl_c_soon():
            shader.render((1, 1))
    assert isinstance(other.exception(), ShaderError)


def test_a_handler_that_returns_runs_once_and_the_draw_goes_on() -> None:
    shader, drawn = Shader(ENDLESS, device=Device(timeout=1)), []
    with ctrl_c_soon(lambda *_: drawn.append(shader.render_batch([{"end": 9}], (1, 1)))), pytest.raises(ShaderError):
        shader.render((1, 1))
    assert np.shape(drawn) == (1, 1, 1, 1, 4)


def test_the_exit_waits_for_no_daemon_thread() -> None:
    script = f"""
import lanepipe, threading, time
shader = lanepipe.Shader({ENDLESS!r}, device=lanepipe.Device(timeout=1e6))
threading.Thread(target=shader.render, args=[(64, 64)], daemon=True).start()
time.sleep(0.2)"""
    assert python("-c", script).stderr == ""
