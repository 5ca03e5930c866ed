"""Connections to providers."""

import os
import queue
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path

import httpx

from pytest_regretbench.errors import InputError
from pytest_regretbench.models import failures, sse
from pytest_regretbench.models.failures import Failure
from pytest_regretbench.models.outgoing import Outgoing
from pytest_regretbench.models.server import MAX_BODY
from pytest_regretbench.models.spec import is_loopback

_CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


class ProviderClient:
    def __init__(self, ca_bundle: Path | None) -> None:
        self._ca_bundle = ca_bundle
        self._clients: dict[tuple[bool, bool], httpx.Client] = {}
        self._lock = threading.Lock()
        self.reached: set[str] = set()
        """The URLs at which a provider has answered."""

    def client(self, url: str) -> httpx.Client:
        local = is_loopback(url)
        kind = (local, local and url.startswith("http:"))
        with self._lock:
            if kind not in self._clients:
                # Loading the roots is slow, so it is left out where no TLS can follow.
                trust = (
                    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if all(kind) else _trusted_roots(self._ca_bundle)
                )
                try:
                    self._clients[kind] = httpx.Client(verify=trust, trust_env=not local)
                except (ImportError, ValueError, httpx.InvalidURL):
                    raise InputError(
                        "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY cannot be used. Write a proxy as "
                        "http://host:port, or install `socksio` for a SOCKS proxy."
                    ) from None
            return self._clients[kind]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()


class Fetch:
    """One attempt, read on a thread of its own so that whoever waits for it can give up.

    `parts` gets each event of a stream, or a whole body; then None, or a Failure.
    """

    def __init__(self, client: httpx.Client, request: Outgoing, silence_sec: float) -> None:
        self.parts: queue.Queue[bytes | Exception | None] = queue.Queue()
        self.is_stream = False
        self.abandoned = False
        self._client, self._request, self._silence_sec = client, request, silence_sec
        threading.Thread(target=self._run, name="rb-upstream", daemon=True).start()

    def _run(self) -> None:
        try:
            self._read()
            self.parts.put(None)
        except httpx.HTTPError as error:
            self.parts.put(self._failure(error))
        except Exception as error:
            self.parts.put(error)

    def _read(self) -> None:
        request = self._request
        timeout = httpx.Timeout(self._silence_sec, connect=min(15, self._silence_sec))
        with self._client.stream(
            "POST", request.url, content=request.content, headers=request.headers, timeout=timeout
        ) as response:
            chunks = self._chunks(response)
            if response.status_code != 200:
                raise failures.of_status(response.status_code, b"".join(chunks), response.headers)
            self.is_stream = request.streamed and "json" not in response.headers.get("content-type", "")
            for part in sse.split(chunks) if self.is_stream else [b"".join(chunks)]:
                self.parts.put(part)

    def _chunks(self, response: httpx.Response) -> Iterator[bytes]:
        size = 0
        for chunk in response.iter_bytes():
            if self.abandoned:
                return
            if (size := size + len(chunk)) > MAX_BODY:
                raise Failure("sent a reply of more than 64 MiB", "stop")
            yield chunk

    def _failure(self, error: httpx.HTTPError) -> Failure:
        said = failures.one_line(str(error)) or type(error).__name__
        if "CERTIFICATE_VERIFY_FAILED" in said:
            return Failure(
                f"has a certificate that is not trusted ({said}). Set SSL_CERT_FILE to its CA", "stop"
            )
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
            return Failure(
                f"cannot be reached ({said}). Check the URL and the proxy variables", reached=False
            )
        if isinstance(error, httpx.TimeoutException):
            return Failure(f"was silent for {self._silence_sec:g} s", status=504)
        return Failure(f"cut its reply short ({said})")


def _trusted_roots(ca_bundle: Path | None) -> ssl.SSLContext:
    """The system's, certifi's, and any that a variable adds."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    named = {"--rb-ca-bundle": str(ca_bundle or ""), **{name: os.environ.get(name) for name in _CA_VARIABLES}}
    for variable, path in named.items():
        if path:
            try:
                context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path,)))
            except OSError as error:
                raise InputError(
                    f"{variable} names {path}, which cannot be loaded ({error.strerror}). Give a PEM file."
                ) from None
    return context
