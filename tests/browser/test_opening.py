"""What the browser opens, presses and gathers. The tests share one crawl."""

import re

import pytest
from support.command import Result
from support.forks import run_fork
from support.pages import html, prose
from support.server import Server

pytestmark = pytest.mark.slow

ROWS = "const row = n => `<li>Glaze ${String.fromCharCode(97 + n % 26, 97 + n / 26)} is number ${n}.</li>`;"
ROWS += "const rows = (from, to) => Array.from({length: to - from}, (_, n) => row(from + n)).join('');"
# Widgets that draw one panel at a time. Each takes a box, and a function for each label that fills the panel.
WIDGETS = """
const tabs = (box, panels, chosen = Object.keys(panels)[0]) => {
    const strip = Object.keys(panels).map(name => `<button role=tab aria-selected=${name == chosen}>${name}</button>`);
    box.innerHTML = `<div><div role=tablist>${strip.join('')}</div><div role=tabpanel></div></div>`;
    box.querySelectorAll('button').forEach(tab => tab.onclick = () => tabs(box, panels, tab.textContent));
    panels[chosen](box.querySelector('[role=tabpanel]')) };
const folds = (box, panels, open) => {
    box.innerHTML = Object.keys(panels).map(name => `<div class=fold><h3><button
        aria-expanded=${name == open}>${name}</button></h3>
        ${name == open ? '<section></section>' : ''}</div>`).join('');
    box.querySelectorAll('button').forEach(fold => fold.onclick = () => folds(box, panels, fold.textContent));
    panels[open]?.(box.querySelector('section')) };
const more = box => { box.innerHTML = `<ul>${rows(0, 2)}</ul><button type=button>Mehr</button>`;
    box.lastChild.onclick = () => { box.firstChild.innerHTML = rows(0, 4); box.lastChild.remove() } };
const say = number => box => box.innerHTML = `<p>Glaze is number ${number}.</p>`;
const shadow = box => box.appendChild(document.createElement('div')).attachShadow({mode: 'open'});
"""
PAGES = {
    # Only one answer is in the page at a time.
    "/folds": (
        "<div id=faq></div>",
        """const draw = open => faq.innerHTML = [0, 1, 2].map(n => `<div><h3>
            <button onclick="draw(${n})" aria-expanded=${n == open}>Frage ${n}?</button>
            </h3>${n == open ? `<p>Antwort ${n}.</p>` : ''}</div>`).join('');
        draw()""",
    ),
    "/more": (
        "<ul id=list></ul><button id=on>Mehr</button>",
        """let shown = 3; list.innerHTML = rows(0, 3);
        on.onclick = () => { list.innerHTML = rows(0, shown += 3); if (shown == 9) on.remove() }""",
    ),
    "/pager": (
        "<ul id=list></ul><nav><button id=back disabled>‹</button><button id=on>›</button></nav>",
        """let at = 0; const go = by => { at += by; list.innerHTML = rows(at, at + 3);
            back.disabled = !at; on.disabled = at == 6 };
        go(0); back.onclick = () => go(-3); on.onclick = () => go(3)""",
    ),
    "/virtual": (
        "<ul id=list style='height: 4000px; box-sizing: border-box'></ul><style>li {height: 100px}</style>",
        """const draw = () => { const first = Math.min(30, Math.max(0, Math.floor(scrollY / 100) - 2));
            list.style.paddingTop = first * 100 + 'px'; list.innerHTML = rows(first, first + 10) };
        addEventListener('scroll', draw); draw()""",
    ),
    "/endless": (
        "<ul id=list></ul><button id=on>Mehr</button>",
        "let shown = 2; list.innerHTML = rows(0, 2); on.onclick = () => list.innerHTML = rows(0, ++shown)",
    ),
    "/switch": (
        "<ul><li>Taster<br><b>£5</b></li><li>Member<br><b>£9</b></li></ul><button id=period>Yearly</button>",
        """period.onclick = () => document.querySelectorAll('b').forEach(each =>
            each.textContent = each.textContent.length > 2 ? each.textContent.slice(0, 2) : each.textContent + '0')""",
    ),
    "/controls": (
        """<ul><li>Jug<li>Bowl</ul><button onclick="fetch('/did/' + 'delete')">Delete all</button>
        <form action="/did/submit"><ul><li>Cup<li>Mug</ul><button>Mehr</button></form>
        <ul><li>Lid<li>Spout</ul><button onclick="location = '/did/' + 'leave'">Weiter</button>
        <ul><li>Clay<li>Slip</ul><button onclick="history.pushState(0, '', '/other'); route()">Weiter</button>""",
        "const route = () => document.querySelector('main').innerHTML = '<h1>Another page</h1>'",
    ),
    "/icons": (
        """<ul><li>Jug<li>Bowl</ul><button onclick="fetch('/did/' + 'icon')" aria-label="Delete all">×</button>
        <ul><li>Lid<li>Pot</ul><button onclick="fetch('/did/' + 'svg')"><svg aria-label="Delete all"></svg></button>
        <ul><li>Cup<li>Mug</ul><button onclick="fetch('/did/' + 'long')">Delete all items from my list</button>""",
        "fetch(new Request('/did/' + 'beacon', {keepalive: true}))",
    ),
    "/nested": (
        "<div id=box></div>",
        """tabs(box, {Stone: box => tabs(box, {Matt: say(0), Gloss: say(1)}),
            Earth: box => folds(box, {Red: say(2), Buff: box => tabs(box, {Raw: say(3), Fired: say(4)}), Tan: say(5)}),
            China: box => tabs(box, {Bone: say(6), Hard: say(7)})})""",
    ),
    "/paged-folds": (
        "<div id=box></div><button id=on>›</button>",
        """folds(box, {Matt: more, Gloss: say(4)});
        on.onclick = () => { folds(box, {Raw: say(5), Fired: say(6)}); on.disabled = true }""",
    ),
    "/alike": (
        "<div id=box></div>",
        """const own = number => box => tabs(box, {Raw: box => box.innerHTML = '<p>Wedge it.</p>', Fired: say(number)});
        tabs(box, {Stone: own(0), Earth: own(1), China: own(2), Bone: own(3)}, 'China')""",
    ),
    "/formula": (
        "<div id=box></div>",
        "tabs(box, {A: say(0), B: box => box.innerHTML = '<p>Heat: <script type=math/tex>q^2<' + '/script></p>'})",
    ),
    "/behind-a-tab": (
        """<div><div role=tablist><button role=tab aria-selected=true>Clay</button><button role=tab>Glaze</button></div>
        <div role=tabpanel><p>Wedge it well.</p></div><div role=tabpanel id=box hidden></div></div>""",
        "folds(box, {Matt: say(0), Gloss: say(1)})",
    ),
    "/shadow": (
        "<div id=box></div>",
        """more(shadow(box)); folds(shadow(box), {Matt: say(4), Gloss: say(5)});
        tabs(shadow(box), {A: say(6), B: say(7)})""",
    ),
    "/in-a-form": (
        """<form><input name=q><div id=box></div></form>
        <form><div class=field>Name <input></div><div class=field>Town <input></div>
        <button type=button onclick="fetch('/did/' + 'add')">Mehr</button></form>
        <form><ul><li>Cup<li>Mug</ul><button type=button onclick="fetch('/did/' + 'order')">Order</button></form>""",
        "more(box)",
    ),
    "/weeks": (
        "<ul id=list><li>Monday 3<li>Friday 5</ul><button id=on>›</button><p>It is <span id=clock>0</span>.</p>",
        """on.onclick = () => { list.innerHTML = '<li>Monday 10<li>Friday 12';
            clock.textContent++; on.disabled = true }""",
    ),
    "/items": ("", "for (let n = 0; n < 25; n++) fetch('/item?id=' + n)"),
    "/counter": (
        "<p><span id=figure>0</span> pupils</p>",
        "const tick = setInterval(() => (figure.textContent -= -20) >= 840 && clearInterval(tick), 40)",
    ),
}


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    site = {
        path: html(path, main=f"<p>{prose(path)}</p>{markup}<script>{ROWS}{WIDGETS}{script}</script>")
        for path, (markup, script) in PAGES.items()
    }
    root = tmp_path_factory.mktemp("opening")
    with Server() as server:
        server.serve({"/": html("Home", site), **site})
        # On a busy machine, fifty presses take longer than the default time-out.
        arguments = ["crawl", server.origin, "-o", "out", "--js", "always", "--timeout", "150"]
        result = Result(*run_fork(arguments, root), root / "out")
        return result, server.targets


def markdown(crawl, path):
    return crawl[0].records("pages.jsonl")[path]["markdown"]


def test_each_folded_answer_follows_its_question(crawl):
    assert markdown(crawl, "/folds").endswith("\n\n".join(f"### Frage {n}?\n\nAntwort {n}." for n in range(3)))


@pytest.mark.parametrize(("path", "count"), [("/more", 9), ("/pager", 9), ("/virtual", 40)])
def test_a_list_is_whole_and_in_order(crawl, path, count):
    assert re.findall(r"number (\d+)", markdown(crawl, path)) == [str(number) for number in range(count)]


@pytest.mark.parametrize(
    ("path", "count"),
    [("/nested", 8), ("/paged-folds", 7), ("/alike", 4), ("/behind-a-tab", 2), ("/shadow", 8), ("/in-a-form", 4)],
)
def test_a_control_is_opened_wherever_it_stands_and_its_text_is_kept_once(crawl, path, count):
    assert re.findall(r"number (\d+)", markdown(crawl, path)) == [str(number) for number in range(count)]


def test_a_formula_in_a_panel_that_a_tab_draws_is_kept(crawl):
    assert "Heat: $q^2$" in markdown(crawl, "/formula")


def test_a_figure_that_changes_is_kept_once(crawl):
    assert re.findall(r"It is \d+", markdown(crawl, "/weeks")) == ["It is 1"]


def test_a_page_of_a_list_that_differs_only_in_figures_is_kept(crawl):
    assert "- Monday 3\n- Friday 5\n- Monday 10\n- Friday 12" in markdown(crawl, "/weeks")


def test_a_list_without_end_is_cut_with_a_warning(crawl):
    assert "/endless" in crawl[0].stderr.partition("pressed only 50 times")[2]


def test_a_page_that_makes_too_many_requests_is_cut_with_a_warning(crawl):
    assert "/items" in crawl[0].stderr.partition("20 to one path")[2]


def test_a_button_that_only_switches_figures_is_put_back(crawl):
    assert re.findall(r"£\d+", markdown(crawl, "/switch")) == ["£5", "£9"]


def test_no_click_deletes_submits_or_leaves(crawl):
    assert [target for target in crawl[1] if target.startswith("/did/")] == []
    assert "Another page" not in markdown(crawl, "/controls")
    assert "Spout" in markdown(crawl, "/controls")


def test_a_figure_that_is_counting_is_waited_for(crawl):
    assert re.findall(r"\d+ pupils", markdown(crawl, "/counter")) == ["840 pupils"]
