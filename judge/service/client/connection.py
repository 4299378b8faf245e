"""Requests to a service, with its problems turned back into the referee's own errors."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import Any

import httpx

from judge.errors import BadInputError, JudgeUnavailableError, NotFoundError, WordJudgeError
from judge.service.settings import is_loopback

_ATTEMPTS = 4
_LONGEST_WAIT = 5
# The first rare word may have to wait for the service to load its model.
_TIMEOUT = httpx.Timeout(300, connect=5)
# A living stream is never silent for this long.
_STREAM_TIMEOUT = httpx.Timeout(60, connect=5)


class Connection:
    def __init__(self, url: str, api_key: str | None) -> None:
        base = _parse(url)
        self.url = str(base.copy_with(username=None, password=None))
        self._http = httpx.Client(
            base_url=base,
            headers=authorization(api_key, "an API key; copy it again into WORDJUDGE_API_KEY"),
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=30),
            trust_env=not is_loopback(base.host),
        )

    def post(self, path: str, body: object, headers: Mapping[str, str] | None = None) -> Any:
        headers = {"Content-Type": "application/json", **(headers or {})}
        return self.json("POST", path, content=json.dumps(body).encode(), headers=headers)

    def json(self, method: str, path: str, **options: Any) -> Any:
        response = self.send(method, path, **options)
        try:
            return response.json()
        except ValueError:
            raise self.not_a_judge() from None

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        """A service that is briefly busy is asked again; it did nothing with the refused request."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                response = self._http.request(method, path, **options)
            except httpx.RequestError as error:
                raise self._unreachable(error) from error
            wait = response.headers.get("retry-after", "")
            if not (attempts_left and wait.isdecimal() and int(wait) <= _LONGEST_WAIT):
                break
            time.sleep(int(wait))
        if response.is_success:
            return response
        raise self._failure(response)

    def lines(self, path: str, **options: Any) -> Iterator[str]:
        """An event stream, line by line."""
        try:
            with self._http.stream("GET", path, timeout=_STREAM_TIMEOUT, **options) as response:
                if not response.is_success:
                    response.read()
                    raise self._failure(response)
                yield from response.iter_lines()
        except httpx.RequestError as error:
            raise self._unreachable(error) from error

    def not_a_judge(self, sign: str = "") -> JudgeUnavailableError:
        return JudgeUnavailableError(
            f"{self.url} does not answer as a wordjudge service{sign}; check the address."
        )

    def close(self) -> None:
        self._http.close()

    def _failure(self, response: httpx.Response) -> WordJudgeError:
        try:
            return error_of(response.json())
        except (ValueError, KeyError, TypeError):
            return self.not_a_judge(f" (HTTP {response.status_code})")

    def _unreachable(self, error: httpx.RequestError) -> JudgeUnavailableError:
        return JudgeUnavailableError(
            f"The judge at {self.url} cannot be reached ({str(error).rstrip('.') or 'no answer'}); "
            "check the address, and that 'wordjudge serve' runs there."
        )


def authorization(secret: str | None, what: str) -> dict[str, str]:
    secret = (secret or "").strip()
    if not (secret.isascii() and secret.isprintable()):
        raise BadInputError(f"That is not {what}.")
    return {"Authorization": f"Bearer {secret}"} if secret else {}


def error_of(problem: dict[str, Any]) -> WordJudgeError:
    status, code, detail = problem["status"], problem["code"], problem["detail"]
    if status == 401:
        return JudgeUnavailableError("The judge needs a valid API key; set WORDJUDGE_API_KEY.", code=code)
    if status >= 500 or status == 429 or code in ("forbidden_host", "forbidden_origin"):
        return JudgeUnavailableError(detail, code=code)
    return (NotFoundError if status == 404 else BadInputError)(detail, code=code)


def _parse(url: str) -> httpx.URL:
    try:
        base = httpx.URL(url.strip() if "://" in url else f"http://{url.strip()}")
        if base.scheme in ("http", "https") and base.host and (base.port or 0) < 65536:
            return base
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise BadInputError(f"{url!r} is not a judge's address; write it as http://127.0.0.1:8000.")
