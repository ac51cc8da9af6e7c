"""What a preview can show exactly."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_proactive.rules.actions.showable import fenced, is_showable

RUNS = st.tuples(st.sampled_from(["a", " ", "\n", "word ", "😀", "``x"]), st.integers(1, 900))


@given(st.lists(RUNS, max_size=8))
def test_fences_hold_the_whole_text_in_pieces_that_no_platform_splits(runs):
    text = "".join(piece * count for piece, count in runs)
    pieces = fenced(text)
    assert "".join(piece[4:-4] for piece in pieces) == text
    assert all(len(piece) < 1900 for piece in pieces)


@pytest.mark.parametrize(
    "text", ["_emphasis_", "~struck~", "`code`", "2*3*4", "<b>", "[text](target)", "a\n# Heading"]
)
def test_markup_can_be_shown_only_where_a_fence_protects_it(text):
    assert is_showable(text, "telegram")
    assert not is_showable(text, "slack")
