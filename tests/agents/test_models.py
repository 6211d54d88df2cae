import pytest
from support.command import target
from support.models import KEY, chat, choosing, environment, message, prompt_of, refusal
from support.pages import html, pages, sitemap_xml

CHAT = "/chat/completions"


@pytest.fixture
def filtered(sitecrawl, second_server, tmp_path):
    (tmp_path / "map").write_text(
        sitemap_xml(*(f"https://a.example/{'sail' if n % 70 == 1 else 'x'}/{n}" for n in range(150)))
    )
    return lambda *flags, provider="compatible": sitecrawl(
        "urls", "map", "--intent", "sailing", *flags, env=environment(second_server, provider)
    )


@pytest.mark.parametrize("provider", ["openai", "anthropic", "openrouter"])
def test_an_intent_filters_in_batches_through_a_rate_limit(filtered, second_server, provider):
    path, reply = ("/v1/messages", message) if provider == "anthropic" else (CHAT, chat)
    second_server.serve({path: [refusal(429), refusal(500), choosing("sail/", reply)]})
    result = filtered("-vvv", provider=provider)
    assert [*map(target, result.stdout.split())] == ["/sail/1", "/sail/71", "/sail/141"]
    assert "takes 2 calls" in result.stderr
    assert KEY not in result.stderr
    assert len(second_server.log) == 4
    assert all(KEY in str(seen.headers) for seen in second_server.log)


@pytest.mark.parametrize(
    ("answer", "words"),
    [(refusal(401), "SITECRAWL_LLM_API_KEY"), (chat("I like 2."), "list of numbers"), (html("x"), "unreadable")],
)
def test_a_failed_filter_is_an_error(filtered, second_server, answer, words):
    second_server.serve({CHAT: answer})
    result = filtered()
    assert words in result.error()
    assert result.stdout == ""
    assert KEY not in result.stderr


def test_the_cap_and_a_missing_model_are_found_before_any_call(filtered, second_server, server, crawl):
    assert "--llm-calls" in filtered("--llm-calls", "1").error()
    assert "SITECRAWL_LLM_PROVIDER" in crawl("--summarize").error(2)
    assert second_server.log == server.log == []


def test_a_crawl_fetches_only_what_fits_and_asks_once(server, second_server, crawl):
    server.serve({"/": html("Home", ["/sail", "/golf"]), **pages("/sail", "/golf")})
    second_server.serve({CHAT: choosing("/sail")})
    for _ in range(2):
        assert crawl("--intent", "sailing", env=environment(second_server)).outcomes["/golf"] == "excluded"
    assert "/golf" not in server.targets
    assert len(second_server.log) == 1


def test_summaries_are_cleaned_kept_and_survive_a_failure(server, second_server, crawl, sitecrawl):
    def model(seen):
        return (
            refusal(400)
            if prompt_of(seen).startswith("Page /b")
            else chat('"Written\n## by [a](http://b.example) <model>."')
        )

    server.serve({"/": html("Home", ["/a", "/b"]), **pages("/a", "/b")})
    second_server.serve({CHAT: model})
    crawl(env=environment(second_server))
    assert not second_server.log
    result = crawl("--summarize", env=environment(second_server))
    index = result.text("llms.txt")
    assert index.count("Written by a \\<model>.\n") == 3
    assert f"the next run asks again:\n  {server.origin}/b" in result.stderr
    assert crawl("--summarize", env=environment(second_server)).text("llms.txt") == index
    assert len(second_server.log) == 5
    assert sitecrawl("export", "out").text("llms.txt") == index
    assert not any(KEY.encode() in file.read_bytes() for file in result.folder.rglob("*") if file.is_file())
