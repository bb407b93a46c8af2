"""Secrets with a shape of their own, or a fixed place in a URL, a header, a command or a statement.

Every message passes through here, so a pattern is compiled and run only when one of its hints occurs in the text.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from bitacorista_tui.language.secrets.values import is_stand_in, looks_random
from bitacorista_tui.system.decoding import read_text

Span = tuple[int, int]

SHORTEST_TOKEN, LONG_TOKEN = 18, 60
# After an escaped line end, or anything but a letter, a hyphen or a backslash. Looking back comes second, for speed.
_TOKEN = rf"[A-Za-z0-9](?:(?<![\w\\-].)|(?<=\\n.)|(?<=\\[^n]))[\w.~-]{{2,{SHORTEST_TOKEN}}}"
_TOKEN_END = r"[\w.~+/=-]{0,4000}(?<![./])"
# Turns what a token may hold into "x", and all else into a space. "?" stands for what is not ASCII.
_OUTLINE = bytes(ord("x" if chr(code).isalnum() or chr(code) in "_.~+/=-?" else " ") for code in range(256))
_KEY_BLOCK = r"[a-z0-9 ]{0,20}private key(?: block)?-----"
_KEY_BODY = r"(?:[^-]|-(?!----)){0,20000}"
_KEY_LINE = r"(?:\s|\\[nr]|[>\"',+]){0,40}(?:[a-z0-9+/=]{16,}|(?:proc-type|dek-info|version|comment): .{1,80})"
_WORD = r"""(?:'([^'\n]{1,500})'|"([^"\n]{1,500})"|([^\s`'"]+))"""
_HEADER = r"""\\?["']?\]?[ \t]{0,9}[:=,][ \t]{0,9}\\?["'`]?"""
_QUOTED = r"(?:'([^'\n]+)'|\"([^\"\n]+)\")"
_OPTIONS = r"[^\n]{0,200}?(?<= )"
_USER_OPTION = r" (?:-u ?|--user[ =])[\"']?[\w.@-]{1,100}:([^\s\"'`]+)"
_REDIS_SETTING = rf"(?:requirepass|masterauth) {_WORD}[ \t\r]*(?:[\n`\"']|$)"
_LOGIN_CALL = rf"(?:login|auth=|basicauth)\([^(),\n]{{1,80}}, ?{_QUOTED}"
_SHORT_COOKIES = r"(?:[\w.-]{1,80}=[^\s;\"'`]{0,5}; ?){1,20}"
_MORE_COOKIES = r"(?:; ?[\w.-]+=[^\s;\"'`]*)*"
_AUTHORIZATION = (
    rf"authorization{_HEADER}(?:(?:digest|oauth|aws4-hmac-sha256) (\w+=[^\n'`]+)"
    r"|(?:[a-z-]{3,15} )?(?=[\w.~+/:|-]{0,200}[\d=])([\w.~+/:|-]{8,}=*)"
    r"|(?:basic|bearer|token|bot|api-?key) ([a-z+/]{12,})(?![\w ]))"
)


class _Place:
    """A pattern, in lower case, whose group is the secret. With hints, it runs only on a text that holds one."""

    def __init__(self, pattern: str, *hints: str) -> None:
        self.pattern, self.hints = pattern, hints or ("",)


# Each under a clue that it cannot match without. Looking for a clue reads the whole text, so they are few.
_PLACES = {
    "private": (
        _Place(rf"(-----begin {_KEY_BLOCK}(?:{_KEY_BODY}-----end {_KEY_BLOCK}|(?:{_KEY_LINE})+))", "private key"),
        _Place(r"private-lines: \d+\s+((?:[a-z0-9+/=]{16,}\s?){1,99})", "private-lines:"),
    ),
    "@": (
        _Place(r"://[^\s/:@]{0,200}:(?!\d{1,5}[/?#])([^\s/\"'`]{1,200}|[^\s@\"'`]{1,200})@(?=[\w\[$<{])", "://"),
        _Place(r"://([\w-]{24,200})@", "://"),
        _Place(r"\w:([^\s\"'`]{1,200})@(?:tcp|unix)\(", "@tcp(", "@unix("),
    ),
    "=": (
        _Place(r"(?:[?&;]|-)sig(?:nature)?=([\w%+/=~-]{16,})", "sig=", "signature="),
        _Place(rf"cookie(?:{_HEADER}| [\"'])([\w.-]{{1,80}}=[^\s;\"'`]{{6,}}{_MORE_COOKIES})", "cookie"),
        _Place(rf"cookie{_HEADER}({_SHORT_COOKIES}[\w.-]+=[^\s;\"'`]{{9,}}{_MORE_COOKIES})", "cookie"),
    ),
    "hook": (
        _Place(r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/+-]{20,})", "hooks.slack.com"),
        _Place(r"(?:discord(?:app)?\.com/api/webhooks|office\.com/webhookb2)/([\w/@-]{20,})", ".com/api/", "/webhookb"),
    ),
    ":aa": (_Place(r"(?<!\d)(\d{8,10}:aa[\w-]{30,})"),),
    "~": (_Place(r"(?<![\w~.-])([\w~.]{3}\dq~[\w~.-]{31,34})", "q~"),),
    ".atlasv1.": (_Place(r"\.atlasv1\.([\w=-]{60,})"),),
    "bearer ": (_Place(r"bearer (?=[\w.~+/|-]{0,200}[\d=])([\w.~+/|-]{12,}=*)"),),
    "auth": (
        _Place(_AUTHORIZATION, "authorization"),
        _Place(_REDIS_SETTING, "masterauth"),
        _Place(_LOGIN_CALL, "auth=(", "basicauth("),
    ),
    "login(": (_Place(_LOGIN_CALL),),
    "curl ": (_Place(_USER_OPTION, " -u", " --user"), _Place(r" -b [\"']([\w.-]{1,80}=[^\n\"']{6,})", " -b ")),
    "wget ": (_Place(_USER_OPTION),),
    " -p": (
        _Place(rf"(?:mysql|mariadb)\w{{0,8}} {_OPTIONS}-p(?!\d+:){_WORD}", "mysql", "mariadb"),
        _Place(rf"sshpass -p ?{_WORD}", "sshpass"),
        _Place(rf"(?:login|mongo\w+) {_OPTIONS}-p {_WORD}", "docker login", "mongosh", "mongodump", "az login"),
    ),
    "-cli ": (_Place(rf"-cli {_OPTIONS}(?:-a|--pass|auth) {_WORD}", "redis-cli", "valkey-cli"),),
    "identified ": (_Place(rf"identified (?:with \w+ )?by (?:password )?{_QUOTED}", " by "),),
    "pass": (
        _Place(_REDIS_SETTING, "requirepass"),
        _Place(r"(?:with|encrypted|login|(?:user|role) \S{1,80}) password '([^'\n]+)'", "password '"),
        _Place(r"machine \S+\s+login \S+\s+password (\S+)", "machine "),
    ),
}


def placed(text: str, lower: str) -> Iterator[Span]:
    for place in [place for clue in _PLACES if clue in lower for place in _PLACES[clue]]:
        for hint in place.hints:
            if hint in lower:
                yield from _secrets_at(place, text, lower)
                break


def _secrets_at(place: _Place, text: str, lower: str) -> Iterator[Span]:
    for match in re.finditer(place.pattern, lower):
        start, end = match.span(match.lastindex or 0)
        if text.startswith("-----", start) or not is_stand_in(text[start:end]):
            yield start, end


def prefixed(text: str) -> Iterator[Span]:
    """Tokens that start as a provider's do, and go on at random."""
    outline, end = (text + " ").encode("ascii", "replace").translate(_OUTLINE), 0
    while (start := outline.find(b"x" * SHORTEST_TOKEN, end)) >= 0:
        end = outline.index(b" ", start)
        starts, prefixes = _token_starts()
        for opening in starts.finditer(text, start, end):
            if opening.start() >= start and opening[0].startswith(prefixes.get(opening[0][:2], ())):
                token = re.compile(_TOKEN_END).match(text, opening.start())
                if token and len(token[0]) >= SHORTEST_TOKEN and _goes_on_at_random(token[0]):
                    start = token.end()
                    yield token.span()


def _goes_on_at_random(token: str) -> bool:
    if token.startswith("eyJ") and not token.startswith("eyJrIjoi"):  # base 64 of any JSON starts as a JWT does
        return token.count(".") >= 2
    if len(token) < LONG_TOKEN:
        token = token.partition("/")[0]  # the rest may be a path
    return looks_random(token) or (not token.islower() and looks_random(re.sub("[_-]", "", token[6:])))


@cache
def _token_starts() -> tuple[re.Pattern[str], dict[str, tuple[str, ...]]]:
    """Where one may start, and the providers' prefixes by their first two letters."""
    lines = read_text(os.path.join(os.path.dirname(__file__), "prefixes.txt")).splitlines()
    prefixes = sorted(prefix for line in lines for prefix in line.partition("#")[0].split())
    return re.compile(_TOKEN), {head: tuple(same) for head, same in groupby(prefixes, lambda prefix: prefix[:2])}
