"""Which of a model's replies count as answers, and what is said of the others."""

import json

import pytest
from support.models import KEY, as_json, chat, environment, message

from sitecrawl.errors import ModelError
from sitecrawl.llm.model import Model
from sitecrawl.llm.replies import RefusalError, answer_in, status_error

THINKING = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
TEXT = {"type": "text", "text": "Tides."}


def completion(content, finish="stop", **fields):
    return {"choices": [{"finish_reason": finish, "message": {"content": content, **fields}}]}


@pytest.mark.parametrize(
    "reply",
    [
        completion("<think>Hm, [] perhaps.</think>\n\nTides."),
        completion("Hm, the user wants a sentence.\n</think>Tides."),
        completion("<Thinking>One.</Thinking><think>Two.</think>Tides."),
        completion("[THINK]Hm.[/THINK]Tides."),
        completion("Tides.<think>That will do.</think>"),
        completion("Tides.", reasoning="Hm.", reasoning_content="Hm."),
        completion([THINKING, TEXT]),
        {"content": [THINKING, {"type": "redacted_thinking", "data": "x"}, TEXT], "stop_reason": "end_turn"},
    ],
)
def test_reasoning_is_dropped(reply):
    assert answer_in(reply) == "Tides."


def test_an_answer_may_be_about_a_reasoning_tag():
    text = "Explains `<think>` and `</think>`."
    assert answer_in(completion(text)) == text


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (completion("Explains how to conf", "length"), "cut off"),
        (completion(None, "length", reasoning="Hm, []"), "cut off"),
        ({"content": [TEXT], "stop_reason": "max_tokens"}, "cut off"),
        ({"content": [TEXT], "stop_reason": "model_context_window_exceeded"}, "cut off"),
        ({"content": [TEXT], "stop_reason": "pause_turn"}, "before the end"),
        (completion("Explains", "error"), "before the end"),
        (completion("<think>Give [] if none fits, so", None), "only its reasoning"),
        (completion("<think>Hm.</think>"), "only its reasoning"),
        (completion(None, reasoning_content="Hm."), "only its reasoning"),
    ],
)
def test_an_unfinished_answer_is_an_error(reply, words):
    with pytest.raises(ModelError, match=words):
        answer_in(reply)


@pytest.mark.parametrize(
    "reply",
    [
        completion("Explains", "content_filter"),
        completion(None, refusal="I cannot help."),
        {"content": [TEXT], "stop_reason": "refusal"},
    ],
)
def test_a_refusal_is_no_answer(reply):
    with pytest.raises(RefusalError):
        answer_in(reply)


@pytest.mark.parametrize(
    ("status", "error", "remedy"),
    [
        (402, {"code": 402}, "add credit"),
        (429, {"type": "insufficient_quota", "code": "credit_balance_exhausted"}, "add credit"),
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, "add credit"),
        (400, {"message": "Your credit balance is too low"}, "add credit"),
        (429, {"code": "rate_limit_exceeded"}, "wait for the rate limit"),
        (403, {"metadata": {"flagged_input": "x"}}, "content filter"),
        (403, {"type": "permission_error"}, "may use this model"),
        (400, {"code": "context_length_exceeded"}, "too long"),
        (405, None, "SITECRAWL_LLM_BASE_URL"),
        (529, {"type": "overloaded_error"}, "try again later"),
    ],
)
def test_each_error_has_its_remedy(status, error, remedy):
    assert remedy in str(status_error(status, error))


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        ({"error": {"code": 502, "message": KEY}}, "error 502; try again later"),
        ({"error": KEY}, "an error; try again later"),
        ({"choices": [{"message": {"content": "Expl"}, "error": {"code": 402, "message": KEY}}]}, "add credit"),
    ],
)
def test_an_error_inside_a_200_has_the_remedy_of_its_own_status(reply, remedy):
    with pytest.raises(ModelError, match=remedy) as raised:
        answer_in(reply)
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(("provider", "reply"), [("compatible", chat), ("anthropic", message)])
def test_a_token_limit_that_is_refused_is_lowered_once(server, monkeypatch, provider, reply):
    def limit_of(seen):
        return json.loads(seen.body)["max_tokens"]

    too_large = as_json({"error": {"message": "max_tokens: 8000 > 4096"}}, 400)
    server.otherwise = lambda seen: too_large if limit_of(seen) > 4096 else reply("Tides.")
    for name, value in environment(server, provider).items():
        monkeypatch.setenv(name, value)
    model = Model()
    assert [model.ask("Say.", text) for text in "ab"] == ["Tides.", "Tides."]
    assert [*map(limit_of, server.log)] == [8000, 4000, 4000]
