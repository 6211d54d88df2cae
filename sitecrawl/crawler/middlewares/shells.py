"""All the hash routes of an app share one document, which is fetched once."""

from scrapy import Request
from scrapy.http import Response


class ShellsMiddleware:
    def __init__(self) -> None:
        self._shells: dict[str, Response] = {}

    def remember(self, response: Response) -> None:
        self._shells[response.url.partition("#")[0]] = response

    def process_request(self, request: Request) -> Response | None:
        address, is_route, _ = request.url.partition("#")
        shell = self._shells.get(address) if is_route else None
        return shell and shell.replace(url=request.url, request=request)
