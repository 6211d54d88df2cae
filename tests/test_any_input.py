import pytest
from fuzz_targets import TARGETS
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize("name", TARGETS)
@given(data=st.data())
def test_each_parser_takes_any_input(name, data):
    check, words = TARGETS[name]
    pieces = st.sampled_from([word.encode() for word in words]) | st.binary(max_size=3)
    check(b"".join(data.draw(st.lists(pieces, max_size=40))))
