import pytest

from sitecrawl.extract import extract_page
from sitecrawl.models import Extraction
from sitecrawl.rules.actions import refusal_of

SITE = "https://a.example"


def is_refused(target, label, page="/posts/knots", beside=()):
    links = "".join(
        f'<a href="{href}">{text}</a>' for href, text in [(target, label), *((each, "") for each in beside)]
    )
    actions = dict(extract_page(f"<h1>Knots</h1>{links}", SITE + page, Extraction()).actions)
    url = SITE + target.partition("#")[0]
    return refusal_of(url, actions.get(url)) is not None


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("/logout", ""),
        ("/users/sign_out", "Bye"),
        ("/logout", "End my session now"),
        ("/bye", "Log out alice"),
        ("/session/end", "Sign out of Acme"),
        ("/index.php?logout", "Bye"),
        ("/api/items/3/delete", "Delete"),
        ("/posts/12/delete", "Löschen"),
        ("/cart/add/12", "Add to cart – $5"),
        ("/cart.php?add=12", "Yes, please"),
        ("/posting.php?mode=reply&t=3", "Answer"),
        ("/w?title=Knots&action=info", "Page information"),
        ("/pilot/tree/README?id=" + "0a1b" * 10, "README"),
        ("/session/end?token=1", "Sign out"),
        ("/wp-login.php?action=logout", "Leave us"),
        ("/w?title=Knots&action=history", "Knots"),
        ("/doku.php?id=knots&do=diff", ""),
        ("/posts/knots?replytocom=4", "Answer"),
        ("/?add-to-cart=7", "Yes, please"),
        ("/cart/add/7", "Add to cart"),
        ("/shop/winch/reviews/add/#form", "Write a review"),
        ("/posts/knots/comments/new#form", "Add a comment"),
        ("/items/7/delete", "Delete"),
        ("/posts/knots/edit", "Edit"),
        ("/history/posts/knots", "History"),
        ("/posts/knots/print", "Print this page"),
        ("/wiki/Special:Random", "Lucky dip"),
        ("/random", "Random article"),
        ("/login?next=/posts/knots", "Log in"),
        ("/cdn/jar.JPG?width=900", "A jar"),
        ("/files/pilot-1.0.tar.gz", "Download"),
    ],
)
def test_a_link_that_acts_or_is_a_file_is_refused(target, label):
    assert is_refused(target, label)


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("/wiki/File:Jar.jpg", "Jar"),
        ("/wiki/Node.js", "Node.js"),
        ("/api/lodash.zip", "zip"),
        ("/posts/how-to-log-out", "Log out"),
        ("/logout", "How to log out safely"),
        ("/support/sign-out", "Signing out"),
        ("/hello/#respond", "Leave a reply"),
        ("/quote/#respond", "Leave a reply"),
        ("/Page_history", "Page history"),
        ("/clubs/12/history", "History"),
        ("/history/42", ""),
        ("/item/7/info", ""),
        ("/hikes?diff=easy", "Easy"),
        ("/?action=info&id=3", "About our school"),
        ("/pilot/blob/main/logo.png", "logo.png"),
        ("/papers/" + "0a1b" * 10, "On knots"),
        ("/history", "History"),
        ("/posts/knots/history", "History"),
        ("/1999/history", "History"),
        ("/docs/cart/add-to-cart", "Add to cart"),
        ("/cli/delete", "delete"),
        ("/diff.html", "diff"),
        ("/?page=history", "History"),
        ("/w?title=Knots&action=view", "Knots"),
        ("/login", "Log in"),
    ],
)
def test_a_page_that_is_named_like_an_action_is_not(target, label):
    assert not is_refused(target, label)


def test_a_folder_that_has_other_pages_is_no_toolbar():
    assert not is_refused("/kubectl/delete", "delete", "/kubectl/", beside=["/kubectl/apply"])
    assert is_refused("/posts/knots/history", "History", beside=["/posts/knots/edit"])
