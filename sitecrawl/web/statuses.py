"""The classes of HTTP statuses. They take any number, since a server may send one that HTTPStatus lacks."""

from http import HTTPStatus

GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
NOT_AUTHORIZED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
REFUSALS = (*NOT_AUTHORIZED, HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS)
TEMPORARY_REDIRECTS = (HTTPStatus.FOUND, HTTPStatus.SEE_OTHER, HTTPStatus.TEMPORARY_REDIRECT)
REDIRECTS = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT, *TEMPORARY_REDIRECTS)


def is_success(status: int) -> bool:
    return HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES


def is_error(status: int) -> bool:
    return status >= HTTPStatus.BAD_REQUEST


def is_client_error(status: int) -> bool:
    return is_error(status) and not is_server_error(status)


def is_server_error(status: int) -> bool:
    return status >= HTTPStatus.INTERNAL_SERVER_ERROR


def is_failing_or_busy(status: int) -> bool:
    return is_server_error(status) or status == HTTPStatus.TOO_MANY_REQUESTS
