import pytest

from sitecrawl.web.encodings import decode_text

TEXT = 'Old pages start with `<meta charset="koi8-r">`. The café sells céladon.'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_not_decoded_by_a_meta_tag_that_it_quotes(encoding):
    assert decode_text(TEXT.encode(encoding), "text/markdown") == TEXT


def test_a_text_file_is_decoded_by_its_header():
    assert decode_text("Причал".encode("koi8-r"), "text/plain; charset=koi8-r") == "Причал"
