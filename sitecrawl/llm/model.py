"""A language model, through its provider's own SDK. The key is read from the environment and goes nowhere else."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sitecrawl.errors import ModelError, UsageError
from sitecrawl.extras import import_extra

_ADDRESSES = {"openai": None, "anthropic": None, "openrouter": "https://openrouter.ai/api/v1", "compatible": None}
_REMEDIES = {
    401: "check SITECRAWL_LLM_API_KEY",
    403: "check SITECRAWL_LLM_API_KEY",
    400: "check SITECRAWL_LLM_MODEL",
    404: "check SITECRAWL_LLM_MODEL and SITECRAWL_LLM_BASE_URL",
    429: "wait for the rate limit, or check the account's credit",
}
_AT_ONCE = 4
_RETRIES = 3
_SECONDS = 120


class Model:
    """The model that the SITECRAWL_LLM variables name."""

    def __init__(self) -> None:
        """Raises UsageError. No call is made yet."""
        provider, self._name, key, address = (
            os.environ.get(f"SITECRAWL_LLM_{name}", "").strip() for name in ("PROVIDER", "MODEL", "API_KEY", "BASE_URL")
        )
        self._provider = provider.lower().removeprefix("openai-") or ("compatible" if address else "")
        if self._provider not in _ADDRESSES or not self._name:
            raise UsageError(
                f"No language model is set; set SITECRAWL_LLM_PROVIDER ({', '.join(_ADDRESSES)}), "
                "SITECRAWL_LLM_MODEL and SITECRAWL_LLM_API_KEY."
            )
        if not address and (self._provider == "compatible" or not key):
            raise UsageError(f"Set SITECRAWL_LLM_{'BASE_URL' if self._provider == 'compatible' else 'API_KEY'} too.")
        self._sdk = import_extra("anthropic" if self._provider == "anthropic" else "openai", "llm")
        for name in ("openai", "anthropic", "httpx", "httpcore", "httpx2", "httpcore2"):
            logging.getLogger(name).setLevel(logging.WARNING)
        client = self._sdk.Anthropic if self._provider == "anthropic" else self._sdk.OpenAI
        self._client = client(
            api_key=key or "none",
            base_url=address or _ADDRESSES[self._provider],
            max_retries=_RETRIES,
            timeout=_SECONDS,
        )

    def ask(self, instructions: str, text: str, tokens: int) -> str:
        """Raises ModelError. The provider's own message is left out, since some repeat the key."""
        try:
            return self._ask(instructions, [{"role": "user", "content": text}], tokens)
        except self._sdk.APIStatusError as error:
            remedy = _REMEDIES.get(error.status_code, "try again later")
            raise ModelError(f"The language model answered HTTP {error.status_code}; {remedy}.") from None
        except self._sdk.APIConnectionError:
            raise ModelError("The language model cannot be reached; check SITECRAWL_LLM_BASE_URL.") from None
        except (self._sdk.APIError, AttributeError, IndexError, TypeError, ValueError):
            raise ModelError("The language model's answer is unreadable; check SITECRAWL_LLM_BASE_URL.") from None

    def ask_each(self, instructions: str, texts: list[str], tokens: int) -> list[str | ModelError]:
        def one(text: str) -> str | ModelError:
            try:
                return self.ask(instructions, text, tokens)
            except ModelError as error:
                return error

        with ThreadPoolExecutor(_AT_ONCE) as threads:
            return list(threads.map(one, texts))

    def _ask(self, instructions: str, messages: list[dict[str, Any]], tokens: int) -> str:
        if self._provider == "anthropic":
            reply = self._client.messages.create(
                model=self._name, system=instructions, messages=messages, max_tokens=tokens
            )
            return "".join(block.text for block in reply.content if block.type == "text")
        # OpenAI's own models count their reasoning against the limit, under a name that other servers lack.
        limit = {"max_completion_tokens": tokens + 4000} if self._provider == "openai" else {"max_tokens": tokens}
        messages = [{"role": "system", "content": instructions}, *messages]
        return (
            self._client.chat.completions.create(model=self._name, messages=messages, **limit)
            .choices[0]
            .message.content
            or ""
        )
