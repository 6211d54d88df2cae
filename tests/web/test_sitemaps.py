import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pages import sitemap_xml

from sitecrawl.models import SitemapEntry
from sitecrawl.scope.groups import UrlGroups
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.sitemaps import SitemapLimitError, read_sitemap

A, B = "https://a.example/one", "https://a.example/two"
XML = sitemap_xml(A, B)


def read(body):
    return read_sitemap(body if isinstance(body, bytes) else body.encode(), "https://a.example/maps/s.xml")


def urls(body):
    return [entry.url for entry in read(body).entries]


SOUND = {
    "plain": XML,
    "utf-8 mark": XML.encode("utf-8-sig"),
    "utf-16": XML.encode("utf-16"),
    "utf-16 without a mark": XML.encode("utf-16-be"),
    "gzip": gzip.compress(XML.encode()),
    "gzip twice": gzip.compress(gzip.compress(XML.encode())),
    "two gzip members": gzip.compress(XML[:150].encode()) + gzip.compress(XML[150:].encode()),
    "prefixed": f"<s:urlset xmlns:s='x'><s:url><s:loc>{A}</s:loc></s:url><s:url><s:loc>{B}</s:loc></s:url></s:urlset>",
    "cdata and spaces": sitemap_xml(f"<![CDATA[{A}]]>", f"\n  {B}\n"),
    "commented entry": XML.replace("</urlset>", "<!-- <url><loc>https://a.example/no</loc></url> --></urlset>"),
    "images": XML.replace("</url>", "<i:image><i:loc>https://a.example/i.png</i:loc></i:image></url>"),
    "text": f"{A}\r\n\r\n{B}",
    "csv": f'title,url\n"One, first",{A}\nTwo,{B}\n',
    "tabs": f"Title\tURL\nOne\t{A}\nTwo\t{B}\n",
    "llms.txt": f"# Site\n\n> See {A}/x\n\n## Docs\n\n- [One]({A}): first\n- [Two]({B})\n",
    "rss": f"<rss><channel><link>/x</link><item><link>{A}</link></item><item><guid>{B}</guid></item></channel></rss>",
    "atom": f"<feed><entry><link rel=edit href=x/><link href='{A}'/></entry><entry><link href='{B}'/></entry></feed>",
}
REPAIRED = {
    "text before the XML": f"<br /><b>Notice</b>: undefined index in x.php\n{XML}",
    "before the XML was skipped": f"<html><body><b>Warning</b>: x in y.php {XML[39:]}",
    "not a URL was skipped": f"<br />\n<b>Notice</b>: x in y.php<br />\n{A}\n{B}",
    "cut short": XML.replace("</urlset>\n", "<url><loc>https://a.example/thr"),
    "relative URL": sitemap_xml("/one", "../two"),
    "several loc": f"<urlset><url><loc>{A}</loc><loc>{B}</loc></url></urlset>",
    "outside loc": f"<urlset><url>{A}</url><url>{B}</url></urlset>",
    "not a web URL": sitemap_xml(A, "None", "mailto:x@a.example", B),
    "date was dropped": sitemap_xml((A, "last Tuesday"), B),
    "gzip data is damaged": gzip.compress(XML.encode())[:-6],
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_file_is_read_without_a_warning(name):
    assert urls(SOUND[name]) == [A, B]
    assert not read(SOUND[name]).repairs


@pytest.mark.parametrize("repair", REPAIRED)
def test_a_broken_file_is_read_and_the_repair_is_named(repair):
    assert urls(REPAIRED[repair]) == [A, B]
    assert repair in " ".join(read(REPAIRED[repair]).repairs)


def test_a_bare_ampersand_harms_neither_its_url_nor_later_ones():
    assert urls(sitemap_xml(f"{A}?a=1&copy=2", f"{B}?a=1&amp;b=2")) == [f"{A}?a=1&copy=2", f"{B}?a=1&b=2"]


def test_every_field_is_read():
    fields = "<priority>0,8</priority><changefreq> Daily</changefreq><lastmod>2026-03-01T09:30Z</lastmod>"
    alternate = f'<x:link rel="alternate" hreflang="de" href="{B}"/>'
    assert read(f"<urlset><url>{fields}{alternate}<loc>{A}</loc></url></urlset>").entries == [
        SitemapEntry(A, "2026-03-01T09:30:00+00:00", "daily", 0.8, (("de", B),))
    ]


def test_declared_entities_are_never_expanded():
    declared = '<!DOCTYPE urlset [<!ENTITY a "expanded"><!ENTITY b SYSTEM "secret.txt">]>'
    assert urls(f"{declared}<urlset><url><loc>{A}/&a;&b;</loc></url></urlset>") == [f"{A}/&a;&b;"]


@pytest.mark.parametrize("body", ["", "Not found", f"<!doctype html><pre>{XML[39:]}</pre>", b"\x89PNG\r\n\x00\x01"])
def test_other_bodies_are_no_sitemap(body):
    assert read(body).kind is None


def test_entries_that_straddle_the_pieces_of_a_large_file_are_whole():
    listed = [f"{A}/{'é' * (n % 7)}{n}?a&b" for n in range(20_000)]
    body = sitemap_xml(*(f"<![CDATA[{url}]]>" if n % 2 else url for n, url in enumerate(listed)))
    assert urls(gzip.compress(body.encode())) == [url.replace("é", "%C3%A9") for url in listed]


@given(st.integers(0, len(XML)))
def test_a_file_cut_anywhere_gives_only_whole_urls(length):
    assert urls(XML[:length]) in ([], [A], [A, B])


def test_a_gzip_bomb_is_refused():
    with pytest.raises(SitemapLimitError, match="500 times"):
        read(gzip.compress(b"<urlset>" + b" " * 40 * 2**20))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2026-03-01", "2026-03-01"),
        ("2026-3-1", "2026-03-01"),
        ("20260301", "2026-03-01"),
        ("2026-03", "2026-03-01"),
        ("1 March 2026", "2026-03-01"),
        ("01.03.2026", "2026-03-01"),
        ("2026年3月1日", "2026-03-01"),
        ("2026-03-01 09:30:00.123+0100", "2026-03-01T09:30:00+01:00"),
        ("Sun, 01 Mar 2026 09:30:00 EST", "2026-03-01T09:30:00-05:00"),
        ("Sun Mar 01 2026 09:30:00 GMT+0100 (Central European Time)", "2026-03-01T09:30:00+01:00"),
        ("Sun, 01 Mar 2026 09:30:00 GMT", "2026-03-01T09:30:00+00:00"),
        ("Son, 01 Mar 2026 09:30:00 GMT", "2026-03-01T09:30:00+00:00"),
        ("Mon, 01 Jan 0001 00:00:00 GMT", None),
        ("2026-13-01", None),
        ("1772357400", "2026-03-01T09:30:00+00:00"),
        *((text, None) for text in ("01/03/2026", "2026-02-30", "0000-00-00", "1970-01-01", "March", "")),
    ],
)
def test_dates(text, date):
    assert normalize_date(text) == date


@pytest.mark.parametrize(
    ("path", "level"),
    [
        ("/undergraduate/physics", "undergraduate"),
        ("/courses/history-ba", "undergraduate"),
        ("/courses/civil-engineering-meng", "undergraduate"),
        ("/study/pgt/law", "postgraduate"),
        ("/courses/data-science-msc", "postgraduate"),
        ("/graduate/programs", "postgraduate"),
        ("/news?pg=2", "unknown"),
        ("/maps/august-debate", "unknown"),
    ],
)
def test_the_degree_level_preset(path, level):
    assert UrlGroups(["degree-level"]).of(f"https://ma.example{path}") == level


def test_links_under_a_base_url_need_no_repair():
    found = read("# Site\n\nBase URL: https://a.example/\n\n## Docs\n\n- [One](one)\n- [Two](/two)\n")
    assert [entry.url for entry in found.entries] == [A, B]
    assert not found.repairs
