"""A client for any OpenAI-compatible endpoint. There is no default one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from sameas.errors import SameasError

T = TypeVar("T")

KEY_VARIABLE = "SAMEAS_API_KEY"


class EndpointError(SameasError):
    """A call gave no usable answer. That says nothing about what the answer would have been."""


class EndpointUnreachable(EndpointError):
    """The server, the path or the key is at fault, so another question would fare no better."""


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _Embedding(Struct):
    index: int
    embedding: list[float]


class _Embeddings(Struct):
    data: list[_Embedding]


@dataclass(frozen=True)
class Endpoint:
    """`url` is the base, such as http://localhost:8080/v1. The key comes from SAMEAS_API_KEY."""

    url: str
    model: str
    timeout: float = 120
    retries: int = 3
    backoff: float = 1
    """Seconds before the second retry. Each further one waits twice as long."""

    def __post_init__(self) -> None:
        parts = urlsplit(self.url)
        if (
            parts.scheme not in ("http", "https")
            or not parts.netloc
            or "@" in self.url
            or parts.query
        ):
            raise SameasError(
                "An endpoint is a base URL, such as http://localhost:8080/v1, with no password "
                f"or query in it. Put its key in {KEY_VARIABLE}."
            )

    def ask(self, instructions: str, text: str, schema: Mapping[str, Any], answer: type[T]) -> T:
        """Ask for JSON that is held to a JSON Schema, and read it as `answer`."""
        request = {
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": text},
            ],
            "temperature": 0,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        choices = self._post("chat/completions", request, _Completion).choices
        if choices and choices[0].finish_reason == "length":
            raise self._error("cut its answer off; raise the server's limit on tokens")
        if not (choices and (content := choices[0].message.content)):
            raise self._error("gave an empty answer")
        return self._decode(content.encode(), answer)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        data = self._post("embeddings", {"input": list(texts)}, _Embeddings).data
        if sorted(item.index for item in data) != list(range(len(texts))):
            raise self._error(f"gave {len(data)} vectors for {len(texts)} texts")
        return [item.embedding for item in sorted(data, key=lambda item: item.index)]

    def _post(self, path: str, request: Mapping[str, object], response_type: type[T]) -> T:
        import requests
        from requests.adapters import HTTPAdapter
        from urllib3.util import Retry

        retry = Retry(
            self.retries,
            allowed_methods=["POST"],
            status_forcelist=[408, 429, 500, 502, 503, 504],
            backoff_factor=self.backoff / 2,
            raise_on_status=False,
        )
        key = os.environ.get(KEY_VARIABLE, "").strip()
        try:
            with requests.Session() as session:
                session.mount(self.url, HTTPAdapter(max_retries=retry))
                response = session.post(
                    f"{self.url.rstrip('/')}/{path}",
                    data=msgspec.json.encode({"model": self.model, **request}),
                    headers={"Content-Type": "application/json"}
                    | ({"Authorization": f"Bearer {key}"} if key else {}),
                    timeout=self.timeout,
                    allow_redirects=False,
                )
        except requests.RequestException as error:
            raise self._error(
                f"did not answer within {self.timeout:g} s, or is not there "
                f"({type(error).__name__}); check that it is running",
                EndpointUnreachable,
            ) from None
        if response.status_code != 200:
            # Not its body, which may repeat the key or the text.
            raise self._error(
                f"answered {response.status_code} {response.reason}; "
                f"check the URL, the model {self.model!r} and {KEY_VARIABLE}",
                EndpointUnreachable if response.status_code in (401, 403, 404) else EndpointError,
            )
        return self._decode(response.content, response_type)

    def _decode(self, data: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._error(f"gave a malformed answer ({error})") from error

    def _error(self, what: str, kind: type[EndpointError] = EndpointError) -> EndpointError:
        return kind(f"the endpoint {self.url} {what}")
