"""Checks that every style of picture must pass."""

import numpy as np

from tilewright.drawing.atlas import layers


def assert_windows_match_the_whole(picture, count):
    whole, (width, height) = picture.draw(), picture.size
    random = np.random.default_rng(1)
    for _ in range(count):
        left, right = sorted(random.choice(width + 1, 2, replace=False).tolist())
        top, bottom = sorted(random.choice(height + 1, 2, replace=False).tolist())
        window = (left, top, right, bottom)
        assert picture.draw(window).tobytes() == whole.crop(window).tobytes(), window


def change_atlas_layers(monkeypatch, change):
    """Pass each use of a sheet in the atlas's table through `change`. None drops it."""
    layers_for = layers.layers_for

    def changed(land):
        return [list(filter(None, map(change, layer))) for layer in layers_for(land)]

    monkeypatch.setattr(layers, "layers_for", changed)


def leave_out_sheets(monkeypatch, names):
    change_atlas_layers(monkeypatch, lambda use: None if use.sheet.name in names else use)
