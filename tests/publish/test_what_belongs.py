"""Which pages, languages and versions are in the main index."""

import pytest
from support.pages import html, items, pages, prose


def test_lists_and_forms_stay_out_and_legal_pages_are_optional(server, crawl):
    listings = {
        path: html(path, main=items("/a", "/api/tags", path)) for path in ("/tags/x", "/page/2", "/genindex.html")
    }
    listings |= {"/login": html("Log in", main="<p>Your name?</p>")}
    others = pages("/a", "/api/tags", "/privacy", "/archive/old")
    others["/search"] = html(
        "pilot search",
        main="<p>Find a harbour by its name or its code, and print the nearest ones first.</p><pre>pilot search</pre>",
    )
    server.serve({"/": html("Home", [*listings, *others]), **listings, **others})
    result = crawl()
    assert result.sections == {
        "Overview": ["/", "/a", "/api/tags", "/search"],
        "Optional": ["/privacy", "/archive/old"],
    }
    assert result.text("llms-full.txt").count("\nSource: ") == 6
    assert len(result.sitemap) == 10
    assert len(result.records("pages.jsonl")) == 10


def test_pages_that_a_generator_made_from_others_are_in_neither_file(offline):
    code = "\n".join(f"def step_{number}(x): return x + {number}" for number in range(40))
    made = {
        "/_modules/pilot.html": html("Source of pilot", main=f"<pre>{code}</pre>"),
        "/api/class-use/Chart.html": html("Uses of Chart", main="<p>No usage of Chart</p>"),
        "/?attachment_id=4": html("IMG_4", main='<img src="/4.jpg" alt="">'),
    }
    offline.serve({"/": html("Home", [*made, "/api/Chart.html"]), **made, **pages("/api/Chart.html")})
    result = offline.publish()
    assert result.sources_in("llms-full.txt") == ["/", "/api/Chart.html"]
    assert {result.records("pages.jsonl")[path]["kind"] for path in made} == {"generated"}


def test_other_languages_and_versions_get_their_own_indexes(offline, command):
    site = pages(*(f"{folder}/{name}" for folder in ("", "/v1.2", "/de") for name in "abc"), "/notes/3.1/only")
    for name in "abc":
        site[f"/de/{name}"].body = site[f"/de/{name}"].body.replace('"en"', '"de-DE"')
    offline.serve({"/": html("Home", site), **site})
    result = offline.publish()
    assert result.sections == {
        "Overview": ["/", "/a", "/b", "/c", "/notes/3.1/only"],
        "Optional": ["v1.2/llms.txt", "de/llms.txt"],
    }
    assert result.sections_in("de/llms.txt") == {"Overview": ["/de/a", "/de/b", "/de/c"]}
    assert "/de/a" in result.text("de/llms-full.txt")
    assert result.text("llms-full.txt").index("/de/a") > result.text("llms-full.txt").index("/v1.2/c")
    assert command("export", "out", "--language", "de").sections["Overview"] == ["/de/a", "/de/b", "/de/c"]
    assert result.text("llms-full.txt").count("\nSource: ") == 3
    assert not (result.folder / "de").exists()
    assert "one of de, en" in command("export", "out", "--language", "fr").error(2)


def three_versions():
    """Page c is the same in all three."""
    site = pages(*(f"/{version}/{name}" for version in ("dev", "stable", "1.9") for name in "abd"))
    site |= {f"/{version}/c": html("C") for version in ("dev", "stable", "1.9")}
    return {"/": html("Home", site), **site}


def test_the_main_version_is_the_stable_one_also_where_pages_merge(offline):
    offline.serve(three_versions())
    sections = offline.publish().sections
    assert sorted(sections["Overview"]) == ["/", "/stable/a", "/stable/b", "/stable/c", "/stable/d"]
    assert sorted(sections["Optional"]) == ["1.9/llms.txt", "dev/llms.txt"]


def test_a_version_can_be_picked(server, crawl, command):
    server.serve(three_versions())
    result = crawl("--docs-version", "1.9")
    assert sorted(result.sources_in("llms-full.txt")) == ["/", "/1.9/a", "/1.9/b", "/1.9/c", "/1.9/d"]
    assert "one of 1.9, dev, stable" in command("export", "out", "--docs-version", "3").error(2)


def test_a_shop_lists_its_products_and_not_its_facets_or_reviews(server, crawl):
    products = [f"/shop/winch-{n}/" for n in range(4)]
    cards = "".join(f'<article><h3><a href="{path}">Winch</a></h3><p>In stock</p></article>' for path in products)
    lists = {
        f"/?selected_facets=rating:{n}": html("All | Chandlery", main=f"<p>{n} found.</p>{cards}") for n in range(9)
    }
    lists["/?selected_facets=rating:none"] = html("All | Chandlery", main="<p>No products were found.</p>")
    review = f"<p>{prose(1, 9)}</p>"
    lists[f"{products[0]}reviews/"] = html("Reviews", main=f'<h2><a href="../">Model 0 | Chandlery</a></h2>{review}')
    server.serve({"/": html("All | Chandlery", lists, main=cards), **lists})
    server.serve({path: html(f"Model {path[-2]} | Chandlery") for path in products})
    server.serve(
        {products[0]: html("Model 0 | Chandlery", main=f'<p>{prose(0)} <a href="reviews/">All</a></p>{review}')}
    )
    result = crawl()
    assert result.sources_in("llms-full.txt") == ["/", *products]
    assert result.text("llms.txt").startswith("# Chandlery\n")


def test_a_guide_is_no_listing_for_standing_under_topics(offline):
    parts = "".join(f"<h2>Part {n}</h2><p>{prose(n)}</p>" for n in range(6))
    offline.serve({"/": html("Home", ["/topics/speed"])})
    offline.serve({"/topics/speed": html("Speed", main=f'{parts}<h2><a href="/">Caching</a></h2><p>{prose(7)}</p>')})
    assert offline.publish().sources_in("llms-full.txt") == ["/", "/topics/speed"]


def test_a_name_alone_leaves_no_page_out(server, crawl):
    paths = ["/decision-tree.html", "/classes.html", "/tags/", "/search", "/page/2", "/_print/"]
    server.serve({path: html(f"Glazes {n}", main=f"<p>{prose(path, 120)}</p>") for n, path in enumerate(paths)})
    server.serve({"/": html("Home", paths)})
    assert sorted(crawl().sources_in("llms-full.txt")) == sorted(["/", *paths])


def test_of_views_that_share_one_text_one_is_kept(offline):
    """Each has a form and links to the next, so each could pass for a view of another."""
    names, form = ["/repo", "/readme", "/blame"], "<form><input name=q></form>"
    for name, following in zip(names, [*names[1:], names[0]], strict=True):
        main = f'<p><a href="{following}">Other view</a></p>{form}<p>{prose("shared", 120)}</p>'
        offline.serve({name: html(name, main=main)})
    offline.serve({"/": html("Home", names)})
    assert prose("shared", 120) in offline.publish().text("llms-full.txt")


def test_a_page_that_is_only_a_form_is_left_out(offline):
    form = "<form><label>Name <input name=n></label> <label>Berth <input name=b></label></form>"
    offline.serve({"/": html("Home", ["/booking"]), "/booking": html("Booking", main=form)})
    assert offline.publish().records("pages.jsonl")["/booking"]["kind"] == "utility"


def test_a_form_below_a_copy_of_the_page_above_it_is_left_out(offline):
    text = f"<p>{prose('anchor', 120)}</p>"
    offline.serve({"/": html("Home", ["/anchor/", "/anchor/rate/"]), "/anchor/": html("Anchor", main=text)})
    offline.serve({"/anchor/rate/": html("Anchor", main=f"{text}<form><label>Stars <input name=s></label></form>")})
    assert offline.publish().sources_in("llms-full.txt") == ["/", "/anchor/"]


def test_a_page_with_a_form_is_kept_though_the_pages_that_it_links_to_hold_its_text(offline):
    message = f"<p>{prose('message', 120)}</p>"
    ticket = f'<p><a href="/message">Message</a></p>{message}<form><input name=reply></form>'
    offline.serve({"/": html("Home", ["/ticket"]), "/ticket": html("Leak", main=ticket)})
    offline.serve({"/message": html("Message", main=message)})
    assert "/ticket" in offline.publish().sources_in("llms-full.txt")


def test_a_post_is_kept_though_its_blogs_index_shows_all_of_it(offline):
    post = f"<p>{prose('post', 120)}</p>"
    offline.serve({"/": html("Home", ["/blog/"]), "/blog/": html("Blog", main=f'<a href="firing">Firing</a>{post}')})
    offline.serve({"/blog/firing": html("Firing", main=f"{post}<form><input name=email></form>")})
    assert "/blog/firing" in offline.publish().sources_in("llms-full.txt")


@pytest.mark.parametrize(("words", "kind"), [(12, "listing"), (150, "page")], ids=["summaries", "whole texts"])
def test_a_later_page_of_teasers_is_a_listing_unless_they_are_long(offline, words, kind):
    posts = pages("/a", "/b", "/c")
    teasers = "".join(
        f'<article><h2><a href="{path}">On {path}</a></h2><p>{prose(path, words)}</p></article>' for path in posts
    )
    offline.serve({"/": html("Home", ["/page/2/"]), "/page/2/": html("Older", main=teasers), **posts})
    assert offline.publish().records("pages.jsonl")["/page/2/"]["kind"] == kind


def test_explain_names_the_rule_behind_a_kind(offline, command):
    offline.serve({"/": html("Home", ["/a", "/tags/x"]), "/tags/x": html("Tag", main=items("/a")), **pages("/a")})
    offline.publish()
    assert "[view-of-other-pages]" in command("explain", "out", f"{offline.origin}/tags/x").stdout


def test_pages_with_one_body_under_different_headings_are_not_merged(offline):
    site = {f"/{name}": html(name, main=f"<p>{prose('hours')}</p>") for name in ("leeds", "york")}
    offline.serve({"/": html("Home", site), **site})
    assert offline.publish().sitemap == ["/", "/leeds", "/york"]


def test_of_two_copies_the_plain_address_is_kept(offline):
    offline.serve({"/": html("Home", ["/a?ref=1", "/b"]), "/b": html("B", ["/zebra"])})
    offline.serve({"/a?ref=1": html("Zebra"), "/zebra": html("Zebra")})
    assert offline.publish().sitemap == ["/", "/b", "/zebra"]


def test_pages_whose_links_lead_to_different_places_are_not_merged(offline):
    site = {f"/{shop}/hours": html("Hours", main=f'<p>{prose(1)} <a href="map">Map</a></p>') for shop in ("a", "b")}
    offline.serve({"/": html("Home", site), **site})
    assert offline.publish().sitemap == ["/", "/a/hours", "/b/hours"]


def test_page_two_of_a_topic_is_kept_for_one_new_reply(offline):
    quoted, reply = f"<p>{prose('question', 120)}</p>", "<p>Horsetail tea saved the crop.</p>"
    offline.serve({"/": html("Home", ["/t/1"]), "/t/1": html("Blight", ["?page=2"], main=quoted)})
    offline.serve({"/t/1?page=2": html("Blight", main=quoted + reply)})
    assert "Horsetail tea" in offline.publish().text("llms-full.txt")
