import pytest

from sitecrawl.rules.files import is_not_a_document

SITE = "https://a.example"


@pytest.mark.parametrize(
    "path", ["/robots.txt", "/ads.txt", "/.well-known/security.txt", "/llms-full.txt", "/_sources/knots.rst.txt"]
)
def test_a_file_for_programs_or_a_copy_of_pages_is_no_document(path):
    assert is_not_a_document(SITE + path)


@pytest.mark.parametrize("path", ["/roads.txt", "/SECURITY.md", "/llms.pdf", "/sources/knots.txt", "/_sources/a.pdf"])
def test_a_file_with_a_similar_name_is_a_document(path):
    assert not is_not_a_document(SITE + path)
