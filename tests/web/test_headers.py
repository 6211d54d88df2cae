import pytest

from sitecrawl.web.headers import refresh_reference


@pytest.mark.parametrize(
    ("value", "reference"),
    [
        ("0; url=/o'reilly.html", "/o'reilly.html"),
        ("0; URL='/a.html' ", "/a.html"),
        ('''0;url="/o'reilly.html"''', "/o'reilly.html"),
        ("1, /a.html", "/a.html"),
        ("60; url=/a.html", None),
        ("5", None),
    ],
)
def test_the_target_of_a_refresh(value, reference):
    assert refresh_reference(value) == reference
