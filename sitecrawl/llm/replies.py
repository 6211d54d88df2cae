"""From a provider's JSON to a whole answer without the model's reasoning, or to an error with its remedy.

The provider's own message is never shown, since some repeat the key.
"""

import re
from http import HTTPStatus
from typing import Any

from sitecrawl.errors import ModelError

_OTHER_MODEL = "choose another SITECRAWL_LLM_MODEL"
_CREDIT = "add credit to the account, or raise its spending limit"
_FLAGGED = f"the provider's content filter stopped the text, so {_OTHER_MODEL}"
_TOO_LONG = f"the text is too long for this model, so {_OTHER_MODEL}"
_LATER = "try again later"
_ERROR_STATUSES = {str(status): status for status in range(400, 600)}
_REMEDIES: dict[int, str] = {
    HTTPStatus.BAD_REQUEST: "check SITECRAWL_LLM_MODEL",
    HTTPStatus.UNAUTHORIZED: "check SITECRAWL_LLM_API_KEY",
    HTTPStatus.PAYMENT_REQUIRED: _CREDIT,
    HTTPStatus.FORBIDDEN: "check that SITECRAWL_LLM_API_KEY may use this model, and from this country",
    HTTPStatus.NOT_FOUND: "check SITECRAWL_LLM_MODEL and SITECRAWL_LLM_BASE_URL",
    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED: "check the login of the proxy in https_proxy",
    HTTPStatus.REQUEST_TIMEOUT: _LATER,
    HTTPStatus.CONFLICT: _LATER,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: _TOO_LONG,
    HTTPStatus.TOO_MANY_REQUESTS: "wait for the rate limit, or check the account's credit",
}
# One status can have several causes: an empty account is a 429 at OpenAI, and can be a 400 at Anthropic.
_CAUSES = {
    r"insufficient_quota|credit.balance|spend.limit|usage.limit|billing_(?:error|not_active)": _CREDIT,
    r"content_filter|content_policy|flagged": _FLAGGED,
    r"context.(?:length|window)|prompt.(?:is.)?too.long": _TOO_LONG,
}

# Some servers give no stop reason. Their answers count as whole.
_WHOLE = {"", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "end", "complete"}
_CUT_OFF = {"length", "model_length", "max_tokens", "model_context_window_exceeded"}
_REFUSED = {"refusal", "content_filter"}

# A tag in backticks does not count: the answer is only talking about it.
_TAGS = "think|thinking|thought|reasoning"
_OPENS = re.compile(rf"(?<!`)(?:<(?:{_TAGS})>|\[THINK\]|<\|channel\|>analysis)", re.IGNORECASE)
_CLOSES = re.compile(rf"(?:</(?:{_TAGS})>|\[/THINK\]|<\|channel\|>final<\|message\|>)(?!`(?!``))", re.IGNORECASE)


class RefusalError(ModelError):
    """The model refused this text. It may still accept others."""


def answer_in(reply: Any) -> str:
    """The text of a chat completion, or of a message from Anthropic. Raises ModelError unless it is a whole answer."""
    _raise_if_failed(reply)
    if "choices" in reply:
        _raise_if_failed(choice := reply["choices"][0])
        message, reason = choice.get("message") or {}, choice.get("finish_reason")
    else:
        message, reason = {"content": reply["content"]}, reply.get("stop_reason")
    _check_stop_reason("refusal" if message.get("refusal") else (reason or "").lower())
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(block["text"] for block in content if block["type"] == "text")
    if answer := _without_reasoning(content):
        return answer
    raise ModelError(f"The language model gave no answer, or only its reasoning; {_OTHER_MODEL}.")


def status_error(status: int, body: object) -> ModelError:
    remedy = _remedy(status, body)
    return (RefusalError if remedy == _FLAGGED else ModelError)(f"The language model answered HTTP {status}; {remedy}.")


def _raise_if_failed(reply_or_choice: Any) -> None:
    """OpenRouter has sent its 200 before the model starts, so a later failure comes in the body."""
    if error := reply_or_choice.get("error"):
        code = str(error.get("code")) if isinstance(error, dict) else ""
        status = _ERROR_STATUSES.get(code)
        name = f"error {status}" if status else "an error"
        remedy = _remedy(status or HTTPStatus.INTERNAL_SERVER_ERROR, error)
        raise ModelError(f"The language model's provider reported {name}; {remedy}.")


def _remedy(status: int, body: object) -> str:
    for words, remedy in _CAUSES.items():
        if re.search(words, str(body), re.IGNORECASE):
            return remedy
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return f"{_LATER}, or {_OTHER_MODEL}"
    return _REMEDIES.get(status, _REMEDIES[HTTPStatus.NOT_FOUND])


def _check_stop_reason(reason: str) -> None:
    if reason in _CUT_OFF:
        raise ModelError(f"The language model's answer was cut off at its token limit; {_OTHER_MODEL}.")
    if reason in _REFUSED:
        raise RefusalError(f"The language model or its content filter refused to answer; {_OTHER_MODEL}.")
    if reason not in _WHOLE:
        name = f" ({reason})" if re.fullmatch(r"[a-z_]{1,40}", reason) else ""
        raise ModelError(f"The language model stopped before the end of its answer{name}; {_LATER}.")


def _without_reasoning(text: str) -> str:
    """Strips <think> blocks and the like.

    The opening tag is missing if the server put it in the prompt, and the closing tag if the reply was cut off.
    """
    *closed, rest = _CLOSES.split(text)
    if _OPENS.search(rest):
        return ""
    before = (part[: opening.start()] for part in closed if (opening := _OPENS.search(part)))
    return rest.strip() or "".join(before).strip()
