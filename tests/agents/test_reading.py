"""Reading one place, now or in an earlier run, and loading the chunks elsewhere."""

import json
import re
import shlex
import sys
from datetime import UTC, datetime

import pytest
from support.command import ROOT, execute
from support.pages import html, prose


def prices(fee):
    return html("Prices", main=f'<p>{prose(1)}</p><h2 id="fee">Mooring</h2><p>It costs {fee}.</p><h2>Fuel</h2><p>Ask.')


@pytest.fixture(autouse=True)
def _site(offline):
    home = html("Home", main=f'<p>{prose(2)} See <a href="/prices#fee">the fee</a>.</p>')
    offline.serve({"/": home, "/prices": prices("ten pounds")})


def test_search_prints_the_command_that_reads_its_hit(offline, command):
    offline.publish()
    suggested = command("search", "out", "mooring", "--limit", "1").stdout.strip().splitlines()[-1]
    assert command(*shlex.split(suggested)[1:]).stdout == "## Mooring\n\nIt costs ten pounds.\n"


def test_a_malformed_link_in_code_does_not_stop_a_search(offline, command):
    offline.serve({"/prices": html("Prices", main=f"<p>{prose(1)}</p><pre>[a](https://a.example) [b](http:)</pre>")})
    offline.publish()
    assert "/prices" in command("search", "out", "prices").stdout


def test_a_page_that_is_not_published_is_an_error_that_names_explain(offline, command):
    offline.publish()
    assert "sitecrawl explain" in command("read", "out", "/missing").error(2)


def test_a_link_in_a_copy_lands_on_its_place(offline):
    result = offline.publish(pages=True)
    assert "(prices.md#fee)" in result.text("index.md")
    assert '## <a id="fee"></a>Mooring' in result.text("prices.md")


def test_history_gives_a_page_as_it_was_and_its_diffs(offline, command):
    for fee in ("ten pounds", "twelve pounds", "twelve pounds", "a guinea"):
        offline.serve({"/prices": prices(fee)})
        offline.publish()
    assert "ten pounds" in command("read", "out", "/prices#fee", "--run", "1").stdout
    assert "a guinea" in command("read", "out", "/prices#fee", "--run", str(datetime.now(UTC).date())).stdout
    assert "2001-01-01" in command("read", "out", "/prices", "--run", "2001-01-01").error(2)
    history = json.loads(command("changes", "out", "--page", "/prices", "--format", "json").stdout)
    assert {row["run"]: row["kind"] for row in history} == {1: "added", 2: "modified", 4: "modified"}
    assert "+It costs a guinea." in command("changes", "out", "--page", "/prices").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "texts"),
    [
        ("langchain_core", "[each.page_content for each in documents]"),
        ("llama_index", "[each.text for each in nodes]"),
        ("duckdb", "[each[-1] for each in rows]"),
    ],
)
def test_the_documented_recipes_load_every_chunk(offline, tmp_path, library, texts):
    recipes = re.findall(r"```python\n(.*?)```", (ROOT / "docs/programs.md").read_text(), re.DOTALL)
    [recipe] = [code for code in recipes if library in code]
    chunks = map(json.loads, offline.publish(chunks=True).text("chunks.jsonl").splitlines())
    loaded = execute([sys.executable, "-c", f"{recipe}\nimport json; print(json.dumps({texts}))"], tmp_path / "out")
    assert json.loads(loaded.stdout) == [chunk["text"] for chunk in chunks]
