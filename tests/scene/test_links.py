import base64
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whysquared.errors import InputError
from whysquared.scene import Column, Edits, Scene, Simulated, Table
from whysquared.scene.links import from_fragment, to_fragment
from whysquared.scene.scene import Exercise

numbers = st.floats(-1e100, 1e100)
places = st.tuples(numbers, numbers)
words = st.text(st.characters(codec="utf-8"), max_size=30)
tables = st.builds(
    Table,
    columns=st.lists(
        st.builds(Column, name=words, values=st.lists(numbers | st.none())), min_size=1, max_size=3
    ),
)
scenes = st.builds(
    Scene,
    data=tables | st.builds(Simulated, seed=st.integers(0, 2**32)),
    edits=st.builds(
        Edits, moved=st.dictionaries(st.integers(0, 99), places), added=st.lists(places, max_size=5)
    ),
    knobs=st.dictionaries(st.sampled_from("abc"), numbers | st.booleans() | st.just("word")),
    exercise=st.builds(Exercise, prompt=words),
)


def packed(text):
    return base64.urlsafe_b64encode(zlib.compress(text)).decode()


@given(scenes)
def test_a_link_restores_the_whole_scene(scene):
    assert from_fragment(to_fragment(scene)) == scene


@given(scenes, st.data())
def test_a_damaged_link_never_opens_as_another_scene(scene, data):
    fragment = to_fragment(scene)
    place = data.draw(st.integers(6, len(fragment) - 1))
    patch, rest = data.draw(st.text(max_size=2)), data.draw(st.sampled_from(["", fragment[place + 1 :]]))
    with suppress(InputError):
        assert from_fragment(fragment[:place] + patch + rest) == scene


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("", "damaged"),
        ("scene=é", "damaged"),
        (packed(b"[" * 5000), "damaged"),
        (packed(b'{"version": 1, "page": "' + b"a" * 5_000_000 + b'"}'), "damaged"),
        (packed(b"[1]"), "not a Why Squared scene"),
        (packed(b'{"version": 2}'), "newer"),
        (packed(b'{"version": 1, "data": {"source": "simulated", "n": -1}}'), "cannot be right"),
    ],
    ids=lambda value: value[:20],
)
def test_the_message_names_the_cause(fragment, cause):
    with pytest.raises(InputError, match=cause):
        from_fragment(fragment)


def test_a_large_scene_has_no_link():
    values = np.random.default_rng(0).random(2000).tolist()
    assert to_fragment(Scene(data=Table(columns=[Column(name="x", values=values)]))) is None
