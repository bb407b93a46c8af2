"""Secrets with a shape of their own, or a fixed place in a URL, a header, a command or a statement.

Every message passes through here, so a pattern is compiled and run only when one of its hints occurs in the text.
"""

import os
import re
from collections.abc import Iterator
from functools import cache

from bitacorista_tui.language.secrets.values import is_stand_in, looks_random
from bitacorista_tui.system.decoding import read_text

Span = tuple[int, int]

SHORTEST_TOKEN, LONG_TOKEN = 18, 60
_TOKEN = rf"(?:(?<=\\n)|(?<![\w\\-])|(?<=\\)(?!n))[A-Za-z0-9][\w.~-]{{2,{SHORTEST_TOKEN}}}"
_TOKEN_END = r"[\w.~+/=-]{0,4000}(?<![./])"
_KEY_BLOCK = r"[a-z0-9 ]{0,20}private key(?: block)?-----"
_KEY_LINE = r"(?:\s|\\[nr]|[>\"',+]){0,40}(?:[a-z0-9+/=]{16,}|(?:proc-type|dek-info|version|comment): .{1,80})"
_WORD = r"""(?:'([^'\n]{1,500})'|"([^"\n]{1,500})"|([^\s`'"]+))"""
_HEADER = r"""\\?["']?\]?[ \t]{0,9}[:=,][ \t]{0,9}\\?["'`]?"""

# Hints, and the pattern that they call for, all in lower case. The group that matched is the secret.
_PLACES = (
    (
        ("private key",),
        rf"(-----begin {_KEY_BLOCK}(?:(?:[^-]|-(?!----)){{0,20000}}-----end {_KEY_BLOCK}|(?:{_KEY_LINE})+))",
    ),
    (("private-lines:",), r"private-lines: \d+\s+((?:[a-z0-9+/=]{16,}\s?){1,99})"),
    (("://",), r"://[^\s/:@]{0,200}:(?!\d{1,5}[/?#])([^\s/\"'`]{1,200}|[^\s@\"'`]{1,200})@(?=[\w\[$<{])"),
    (("://",), r"://([\w-]{24,200})@"),
    (("@tcp(", "@unix("), r"\w:([^\s\"'`]{1,200})@(?:tcp|unix)\("),
    (("sig=", "signature="), r"(?:[?&;]|-)sig(?:nature)?=([\w%+/=~-]{16,})"),
    (("hooks.slack.com",), r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/+-]{20,})"),
    (("/api/webhooks/", "/webhookb2/"), r"(?:discord(?:app)?\.com/api/webhooks|office\.com/webhookb2)/([\w/@-]{20,})"),
    ((":aa",), r"(?<!\d)(\d{8,10}:aa[\w-]{30,})"),
    (("q~",), r"(?<![\w~.-])([\w~.]{3}\dq~[\w~.-]{31,34})"),
    ((".atlasv1.",), r"\.atlasv1\.([\w=-]{60,})"),
    (("bearer ",), r"bearer (?=[\w.~+/|-]{0,200}[\d=])([\w.~+/|-]{12,}=*)"),
    (
        ("authorization",),
        rf"authorization{_HEADER}(?:(?:digest|oauth|aws4-hmac-sha256) (\w+=[^\n'`]+)"
        r"|(?:[a-z-]{3,15} )?(?=[\w.~+/:|-]{0,200}[\d=])([\w.~+/:|-]{8,}=*)"
        r"|(?:basic|bearer|token|bot|api-?key) ([a-z+/]{12,})(?![\w ]))",
    ),
    (("cookie",), rf"cookie(?:{_HEADER}| [\"'])([\w.-]{{1,80}}=[^\s;\"'`]{{6,}}(?:; ?[\w.-]+=[^\s;\"'`]*)*)"),
    (
        ("cookie",),
        rf"cookie{_HEADER}((?:[\w.-]{{1,80}}=[^\s;\"'`]{{0,5}}; ?){{1,20}}[\w.-]+=[^\s;\"'`]{{9,}}"
        r"(?:; ?[\w.-]+=[^\s;\"'`]*)*)",
    ),
    (("curl ", "wget "), r" (?:-u ?|--user[ =])[\"']?[\w.@-]{1,100}:([^\s\"'`]+)"),
    (("curl ",), r" -b [\"']([\w.-]{1,80}=[^\n\"']{6,})"),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb)\w{{0,8}} [^\n]{{0,200}}?(?<= )-p(?!\d+:){_WORD}"),
    (("sshpass",), rf"sshpass -p ?{_WORD}"),
    (("redis-cli", "valkey-cli"), rf"-cli [^\n]{{0,200}}?(?<= )(?:-a|--pass|auth) {_WORD}"),
    (("requirepass", "masterauth"), rf"(?:requirepass|masterauth) {_WORD}[ \t\r]*(?:[\n`\"']|$)"),
    (("docker login", "mongosh", "mongodump", "az login"), rf"(?:login|mongo\w+) [^\n]{{0,200}}?(?<= )-p {_WORD}"),
    (("identified ",), r"identified (?:with \w+ )?by (?:password )?(?:'([^'\n]+)'|\"([^\"\n]+)\")"),
    (("password '",), r"(?:with|encrypted|login|(?:user|role) \S{1,80}) password '([^'\n]+)'"),
    (("login(", "auth=(", "basicauth("), r"(?:login|auth=|basicauth)\([^(),\n]{1,80}, ?(?:'([^'\n]+)'|\"([^\"\n]+)\")"),
    (("machine ",), r"machine \S+\s+login \S+\s+password (\S+)"),
)


def placed(text: str, lower: str) -> Iterator[Span]:
    for hints, pattern in _PLACES:
        if any(map(lower.__contains__, hints)):
            for match in re.finditer(pattern, lower):
                start, end = match.span(match.lastindex or 0)
                if text.startswith("-----", start) or not is_stand_in(text[start:end]):
                    yield start, end


def prefixed(text: str) -> Iterator[Span]:
    """Tokens that start as a provider's do, and go on at random."""
    long_words = " ".join([word for word in text.split() if len(word) >= SHORTEST_TOKEN])
    if next(_tokens(long_words), None):
        yield from _tokens(text)


def _tokens(text: str) -> Iterator[Span]:
    done = 0
    for start in re.finditer(_TOKEN, text):
        if start.start() >= done and start[0].startswith(_prefixes()):
            token = re.compile(_TOKEN_END).match(text, start.start())
            body = token[0] if token else ""
            if len(body) >= SHORTEST_TOKEN and _goes_on_at_random(body):
                done = start.start() + len(body)
                yield start.start(), done


def _goes_on_at_random(token: str) -> bool:
    if token.startswith("eyJ") and not token.startswith("eyJrIjoi"):  # base 64 of any JSON starts as a JWT does
        return token.count(".") >= 2
    if len(token) < LONG_TOKEN:
        token = token.partition("/")[0]  # the rest may be a path
    return looks_random(token) or (not token.islower() and looks_random(re.sub("[_-]", "", token[6:])))


@cache
def _prefixes() -> tuple[str, ...]:
    lines = read_text(os.path.join(os.path.dirname(__file__), "prefixes.txt")).splitlines()
    return tuple(prefix for line in lines for prefix in line.partition("#")[0].split())
