"""Answers in the formats that the providers document."""

import json

from support.server import Answer

KEY = "sk-never-shown"


def as_json(body, status=200, **how):
    return Answer(json.dumps(body), status, "application/json", **how)


def chat(text):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return as_json({"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]})


def message(text):
    content, usage = [{"type": "text", "text": text}], {"input_tokens": 1, "output_tokens": 1}
    return as_json(
        {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": content, "usage": usage}
    )


def refusal(status):
    body = {"type": "error", "error": {"type": "api_error", "message": f"About the key {KEY}"}}
    return as_json(body, status, headers=[("Retry-After", "0.01")])


def prompt_of(seen):
    return json.loads(seen.body)["messages"][-1]["content"]


def choosing(word, reply=chat):
    """A model that picks the numbered lines that hold `word`, and a number that it was not given."""
    return lambda seen: reply(
        str([999, *(n for n, line in enumerate(prompt_of(seen).split("\n")[:-2], 1) if word in line)])
    )


def environment(server, provider="compatible"):
    values = {"PROVIDER": provider, "MODEL": "m", "API_KEY": KEY, "BASE_URL": server.origin}
    return {f"SITECRAWL_LLM_{name}": value for name, value in values.items()}
