import pytest

from sitecrawl.rules.actions import harm_in_address, harm_in_label, refusal_of

SITE = "https://a.example"


@pytest.mark.parametrize(
    ("target", "rule"),
    [
        ("/index.php?logout", "command"),
        ("/posting.php?mode=reply&t=3", "command"),
        ("/w?title=Knots&action=history", "command"),
        ("/doku.php?id=knots&do=diff", "command"),
        ("/posts/knots?replytocom=4", "command"),
        ("/?add-to-cart=7", "command"),
        ("/w?title=Knots&diff=prev", "command"),
        ("/yard/pilot/-/raw/main/README.md", "special-page"),
        ("/yard/pilot/_edit/main/README.md", "special-page"),
        ("/wiki/Special:Random", "special-page"),
        ("/yard/pilot/blame/branch/main/README.md", "special-page"),
        ("/yard/pilot/compare/v1.0...main", "special-page"),
        ("/pilot/tree/README?id=" + "0a1b" * 10, "special-page"),
    ],
)
def test_a_command_or_a_special_page_is_skipped_without_a_request(target, rule):
    assert refusal_of(SITE + target).detail.endswith(f"[{rule}]")


@pytest.mark.parametrize(
    "target",
    [
        "/contacts/delete",
        "/print/101",
        "/gallery?print=101",
        "/posts/knots/edit",
        "/logout",
        "/shop/jugs/compare/tall-vs-short",
        "/yard/pilot/src/branch/main/README.md",
        "/hikes?diff=easy",
        "/w?title=Knots&printable=0",
        "/wiki/Special:AllPages",
        "/?action=info&id=3",
        "/?page=history",
        "/w?title=Knots&action=view",
        "/w?title=Knots&action=edit&redlink=1",
        "/papers/" + "0a1b" * 10,
    ],
)
def test_a_word_in_an_address_is_not_enough(target):
    assert refusal_of(SITE + target) is None


@pytest.mark.parametrize("target", ["/logout", "/users/sign_out", "/items/7/delete", "/konto/abmelden", "/s?do=logoff"])
def test_an_address_that_might_harm_a_logged_in_user(target):
    assert harm_in_address(SITE + target)


@pytest.mark.parametrize("target", ["/catalogue/outdoor", "/design-office", "/deleted-scenes", "/blog/outlook"])
def test_an_address_that_only_has_such_letters(target):
    assert harm_in_address(SITE + target) is None


@pytest.mark.parametrize(
    ("label", "harm"),
    [("Log out alice", "log out"), ("Löschen", "delete something"), ("How to sign out of all your devices", None)],
)
def test_only_a_short_label_is_taken_for_a_controls(label, harm):
    assert harm_in_label(label) == harm
