"""Recognizing bot checks and login pages. We report them, and never try to get past one."""

import re
from collections.abc import Callable

from sitecrawl.web.urls import path_of

MAX_WORDS_ON_A_GATE = 120
LOGIN_FORM = "a login form"

_SEARCHED_BYTES = 2**17
_HEADERS = {"cf-mitigated": "Cloudflare", "x-amzn-waf-action": "AWS WAF", "x-vercel-mitigated": "Vercel"}
_MARKS = {
    "Cloudflare": rb"_cf_chl_opt|cf-browser-verification|<title>\s*(?:Just a moment|Attention Required! \| Cloudflare)",
    "AWS WAF": rb"awsWafCookieDomainList|AwsWafIntegration\.",
    "Anubis": rb"anubis_challenge|<title>Making sure you(?:'|&#39;)re not a bot",
    "DataDome": rb"captcha-delivery\.com",
    "HUMAN": rb"""id=["']px-captcha""",
    "Imperva": rb"Incapsula incident ID|_Incapsula_Resource\?(?!SWJIYLWA)|<title>Pardon Our Interruption",
    "Akamai": rb"errors(?:\.|&#46;)edgesuite|sec-if-cpt-container",
    "Sucuri": rb"sucuri_cloudproxy_js",
    "Vercel": rb"<title>Vercel Security Checkpoint",
    "a challenge page": rb"<(?:title|h1)[^>]*>\s*(?:checking your browser|ddos-guard|are you a (?:robot|human)"
    rb"|(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human|(?:human|bot) verification|robot check)",
}
# Searching in lower case is several times quicker than ignoring case.
_BOT_CHECKS = {name: re.compile(marks.lower()) for name, marks in _MARKS.items()}
_LOGIN_PATH = re.compile(
    r"(?:/|wp-)(?:log[-_]?[io]n|sign[-_]?(?:in|up)|register|(?:my-)?account|o?auth\d?|sso)(?:[/.]|$)", re.IGNORECASE
)


def bot_check_in_headers(header: Callable[[str], str]) -> str | None:
    return next((f"a bot check ({vendor})" for name, vendor in _HEADERS.items() if header(name)), None)


def bot_check_in_body(body: bytes) -> str | None:
    """Call this only for an error or a page with little text, since an article may quote these marks."""
    start = body[:_SEARCHED_BYTES].lower()
    return next((f"a bot check ({name})" for name, marks in _BOT_CHECKS.items() if marks.search(start)), None)


def is_login_address(url: str) -> bool:
    return bool(_LOGIN_PATH.search(path_of(url)))
