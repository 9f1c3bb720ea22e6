"""The pytest plugin. pytest loads it for every run, so it imports the rest only for a test that asks."""

from __future__ import annotations

import pytest

import lanepipe


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("lanepipe").addoption(
        "--lanepipe-update", action="store_true", help="save the snapshots of lanepipe_snapshot that are new or differ"
    )


@pytest.fixture
def lanepipe_snapshot(request: pytest.FixtureRequest) -> lanepipe.Snapshot:
    """Call it with a shader or an array, to compare that exactly with the one saved in snapshots/ beside the test."""
    classes = [node.name for node in request.node.listchain() if isinstance(node, pytest.Class)]
    folder = request.path.parent / "snapshots" / request.path.stem
    return lanepipe.Snapshot(folder, ".".join([*classes, request.node.name]), request.config.option.lanepipe_update)
