"""Sites that are laid out with tables: what is the theme's, and the nearest thing that is the author's."""

from support.pages import prose
from support.server import Answer

PAGES = 10
PORTS = ["Dover", "Calais", "Ostend", "Harwich", "Dieppe", "Poole", "Brest", "Cork", "Leith", "Bergen"]
MENU = "<b>All ports</b><br>" + "<br>".join(f'<a href="/{n}">{port}</a>' for n, port in enumerate(PORTS))
LOGO = '<a href="https://club.example/"><img src="/club.gif" alt="Burgee"></a>'


def row(*cells):
    return f"<table><tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr></table>"


def bar(*labels):
    return row(*(f'[<a href="/{n}">{label}</a>]' for n, label in enumerate(labels)))


def tabled(n, side=MENU):
    banner = row(LOGO, f"<h1>Channel Pilot</h1><h2>{PORTS[n]}</h2>")
    return banner + row(side, f"<p>{prose(n)}</p><p>{prose(f'{n} again')}</p>")


def manual(n, between=""):
    top = bar("Back", "Onward", "Cover", "Glossary")
    sections = "".join(f"{top}<h2>Berth {m}</h2><p>{prose(f'{n} {m}')}</p>{between}" for m in range(2))
    return f"{top}<h1>{PORTS[n]}</h1><p>{prose(n)}</p>{sections}"


def third_page(offline, body_of):
    links = "".join(f'<link rel="next" href="/{n}"><a href="/{n}"></a>' for n in range(PAGES))
    offline.serve({f"/{n}": Answer(f"<title>{PORTS[n]}</title>{body_of(n)}{links}") for n in range(PAGES)})
    return offline.publish("/0", route="/").records("pages.jsonl")["/3"]["markdown"]


def test_the_cell_with_the_menu_goes(offline):
    assert third_page(offline, tabled).endswith(f"## Harwich\n\n{prose(3)}\n\n{prose('3 again')}")


def test_the_pages_own_text_in_the_menus_cell_stays(offline):
    assert "Call channel 71" in third_page(
        offline, lambda n: tabled(n, side=MENU + "<p>Call channel 71</p>" * (n == 3))
    )


def test_a_cell_of_links_in_a_small_table_stays_with_its_label(offline):
    charts = row("Charts from", '<a href="https://a.example/">Admiralty</a> <a href="https://i.example/">Imray</a>')
    assert "[Imray]" in third_page(
        offline, lambda n: f"<h1>{PORTS[n]}</h1><p>{prose(n)}</p>{charts}<p>{prose(-n - 20)}</p>"
    )


def test_the_bar_above_each_section_goes(offline):
    assert "Glossary" not in third_page(offline, manual)


def test_a_row_of_other_links_between_sections_stays(offline):
    def with_neighbours(n):
        return manual(n, between=f"{bar(*PORTS[:3])}<p>{prose(f'{n} neighbours')}</p>")

    assert third_page(offline, with_neighbours).count("[Ostend]") == 2


def test_the_pages_own_picture_stays_though_its_alt_is_the_pages_title(offline):
    def with_a_photo(n):
        return tabled(n, side=f'<img src="/{n}.jpg" alt="{PORTS[n]}">{MENU}')

    assert "/3.jpg" in third_page(offline, with_a_photo)


def test_a_sentence_in_the_menus_cell_stays(offline):
    notice = "Never enter at night."
    assert notice in third_page(offline, lambda n: tabled(n, side=f"{MENU}<p>{notice}</p>"))


def test_a_row_with_some_of_the_menus_links_stays(offline):
    def with_ferries(n):
        ferries = f"<h2>Ferries</h2>{bar(*PORTS[:3])}"
        return f"{bar(*PORTS[:5])}<div><h1>{PORTS[n]}</h1><p>{prose(n)}</p>{ferries}<p>{prose(-n - 20)}</p></div>"

    assert "[Ostend]" in third_page(offline, with_ferries)
