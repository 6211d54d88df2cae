"""A language model, through its provider's own SDK. The key is read from the environment and goes nowhere else."""

import json
import logging
import os
import re
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path

from sitecrawl.errors import ModelError, UsageError
from sitecrawl.extras import import_extra
from sitecrawl.llm.replies import answer_in, status_error
from sitecrawl.network import tls_context

_ADDRESSES = {"openai": None, "anthropic": None, "openrouter": "https://openrouter.ai/api/v1", "compatible": None}
# Output token limits, tried in order until the provider accepts one. The first is large since reasoning counts too.
_TOKEN_LIMITS = (8000, 4000, 1000)
_OVER_THE_LIMIT = re.compile(r"max_\w*tokens|context.(?:length|window)|tokens per min", re.IGNORECASE)
_OVER_THE_LIMIT_STATUSES = {
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.PAYMENT_REQUIRED,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
}
_CALLS_AT_ONCE = 4
_RETRIES = 3
_TIMEOUT_SECONDS = 300


class Model:
    """The model that the SITECRAWL_LLM variables name."""

    def __init__(self, ca_file: Path | None = None) -> None:
        """Raises UsageError. No call is made yet."""
        self._provider, self._name, key, address = _read_environment()
        self._sdk = import_extra("anthropic" if self._provider == "anthropic" else "openai", "llm")
        for name in ("openai", "anthropic", "httpx", "httpcore", "httpx2", "httpcore2"):
            logging.getLogger(name).setLevel(logging.WARNING)
        client = self._sdk.Anthropic if self._provider == "anthropic" else self._sdk.OpenAI
        self._client = client(
            api_key=key or "none",
            base_url=address or _ADDRESSES[self._provider],
            max_retries=_RETRIES,
            timeout=_TIMEOUT_SECONDS,
            http_client=self._sdk.DefaultHttpxClient(verify=tls_context(ca_file)) if ca_file else None,
        )
        self._limit = _TOKEN_LIMITS[0]

    def ask(self, instructions: str, text: str) -> str:
        """A whole answer, without the model's reasoning. Raises ModelError."""
        try:
            return answer_in(self._reply(instructions, text))
        except self._sdk.APIStatusError as error:
            raise status_error(error.status_code, error.body) from None
        except self._sdk.APITimeoutError:
            raise ModelError(
                "The language model did not answer in time; check SITECRAWL_LLM_BASE_URL, or choose a faster model."
            ) from None
        except self._sdk.APIConnectionError:
            raise ModelError("The language model cannot be reached; check SITECRAWL_LLM_BASE_URL.") from None
        except (self._sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise ModelError("The language model's answer is unreadable; check SITECRAWL_LLM_BASE_URL.") from None

    def ask_each(self, instructions: str, texts: list[str]) -> list[str | ModelError]:
        def one(text: str) -> str | ModelError:
            try:
                return self.ask(instructions, text)
            except ModelError as error:
                return error

        with ThreadPoolExecutor(_CALLS_AT_ONCE) as threads:
            return list(threads.map(one, texts))

    def _reply(self, instructions: str, text: str) -> object:
        """Send with the largest token limit that the provider accepts. Later calls start from that limit."""
        *larger, smallest = (limit for limit in _TOKEN_LIMITS if limit <= self._limit)
        for limit in larger:
            try:
                return self._send(instructions, text, limit)
            except self._sdk.APIStatusError as error:
                if error.status_code not in _OVER_THE_LIMIT_STATUSES or not _OVER_THE_LIMIT.search(str(error.body)):
                    raise
        return self._send(instructions, text, smallest)

    def _send(self, instructions: str, text: str, limit: int) -> object:
        """Returns the raw JSON reply, since the SDKs' types drop an error that comes inside an HTTP 200."""
        messages = [{"role": "user", "content": text}]
        if self._provider == "anthropic":
            api, request = self._client.messages, {"system": instructions, "messages": messages, "max_tokens": limit}
        else:
            # OpenAI needs max_completion_tokens, which compatible servers may not know.
            name = "max_completion_tokens" if self._provider == "openai" else "max_tokens"
            api = self._client.chat.completions
            request = {"messages": [{"role": "system", "content": instructions}, *messages], name: limit}
        response = api.with_raw_response.create(model=self._name, **request).http_response
        self._limit = min(self._limit, limit)
        return json.loads(response.read())


def _read_environment() -> tuple[str, str, str, str]:
    """The provider, the model's name, the key and the address. Raises UsageError if one that is needed is missing."""
    provider, name, key, address = (
        os.environ.get(f"SITECRAWL_LLM_{each}", "").strip() for each in ("PROVIDER", "MODEL", "API_KEY", "BASE_URL")
    )
    provider = provider.lower().removeprefix("openai-")
    if address and not provider:
        provider = "compatible"
    if provider not in _ADDRESSES or not name:
        raise UsageError(
            f"No language model is set; set SITECRAWL_LLM_PROVIDER ({', '.join(_ADDRESSES)}), "
            "SITECRAWL_LLM_MODEL and SITECRAWL_LLM_API_KEY."
        )
    if provider == "compatible" and not address:
        raise UsageError("Set SITECRAWL_LLM_BASE_URL too.")
    if not key and not address:
        raise UsageError("Set SITECRAWL_LLM_API_KEY too.")
    return provider, name, key, address
