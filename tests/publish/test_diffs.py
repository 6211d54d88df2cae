import difflib

from hypothesis import given
from hypothesis import strategies as st

from sitecrawl.publish.changes.diffs import unified_diff

LINES = st.lists(st.sampled_from([*"abcdefgh", ""]), min_size=1, max_size=30)


@given(LINES, LINES)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    result, at = [], 0
    for line in unified_diff("\n".join(old), "\n".join(new), "old", "new").split("\n")[2:-1]:
        if line.startswith("@@"):
            start = int(line.split()[1][1:].partition(",")[0]) - 1
            result, at = result + old[at:start], start
        else:
            assert line[0] == "+" or old[at] == line[1:]
            result, at = result + [line[1:]] * (line[0] != "-"), at + (line[0] != "+")
    assert result + old[at:] == new


def test_it_is_written_as_difflib_writes_it():
    old = [f"line {n}" for n in range(30)]
    new = [*old[:5], "added", *old[5:20], *old[21:]]
    expected = "\n".join(difflib.unified_diff(old, new, "old", "new", lineterm="")) + "\n"
    assert unified_diff("\n".join(old), "\n".join(new), "old", "new") == expected
