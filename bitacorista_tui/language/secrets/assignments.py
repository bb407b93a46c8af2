"""Secrets known by the name that they are given: in a settings file, in code, or in a sentence."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cache, lru_cache

from bitacorista_tui.language.secrets.shapes import Span
from bitacorista_tui.language.secrets.values import (
    is_code,
    is_hash_or_uuid,
    is_method,
    is_stand_in,
    looks_made_up,
    looks_random,
)


class Secrecy(Enum):
    """How much a name says of its value."""

    PASSWORD = "any value"
    SECRET = "one that is not a word"
    VAGUE = "a long, random one"


_PASSWORD_HINTS = ("pass", "pw", "contrase", "clave")
_HINTS = (*_PASSWORD_HINTS, "secret", "token", "key", "auth", "api", "credential", "salt", "sess")
_SAMPLE, _LONGEST = 200, 20_000  # characters of a value that are judged, and that are hidden
_SHORTEST_KEY = 16  # a shorter secret is a password, or is set with a sign
_PASSWORD_SIGNS = frozenset('=:>|"`0123456789!@#$%^&*+')
_ASSIGNMENT = r"""(?x)
    (?P<name> [\w-]{2,60} )
    (?: (?P<sign> (?: \\?["'*`]{1,2}\]? | [ ]\[[^\]\n]{1,30}\] | [ ]?:[ ]?(?i:&?str|string|SecretStr)(?=[ ]?=) )?
            [ \t]{0,20} (?: := | => | =(?!=) | :(?!:)\*{0,2} ) [ \t]{0,20} (?P<below> \r?\n\s{0,9}(?:```\w*\s+)? )? )
      | (?P<listed> (?:["'],[ ]?|\()(?=["']) | [ ]\|[ ] | ["')\]]{0,2}[ ](?:\|\||\?\?|or)[ ](?=["'])
          | ["'][ ]value=(?=["']) | \r?\n[ ]{0,40}value:[ ] )
      | (?P<tag> >(?=[^<\n]{1,500}</) )
      | (?P<prose> (?P<of> [ ](?i:for|of|to|on|de|del|para)(?:[ ][\w@.'-]{1,40}){1,6}? | [ ](?:nueva|actual|temporal) )?
            (?: (?:[ ](?:now|ahora))?[ ](?P<verb> is|es|was|era|será|to|will[ ]be)(?:[ ](?:now|ahora))?:?
              | [ ][-–—] | ['’]s | : )\s{1,3} )
      | [ ] )
    (?: [bfr]?(?P<quote>\\?["'`]) (?P<quoted>(?:\\[^\n]|[^\n\\]){1,500}?) (?P=quote)(?!\w) | (?P<bare>\S{1,200}) )
"""
_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|contrase[ñn]a|(?<=_)(?:pass|pwd?))"
_SECRET = (
    r"(?:secreto?|token|credentials?|(?:api|access|secret|private|account|auth|signing|encryption|master|license|role"
    r"|anon|app|client|subscription|admin|jwt|session)_?key|clave_(?:api|secreta|privada))"
)
_VAGUE = r"(?:(?<![a-z])(?:key|pass|pwd?|auth|api|salt|session(?:_?id)?)|clave|sessid)"
# These words, later in a name, make it a fact about the secret.
_ABOUT = (
    r"_(?:file|path|dir|ur[il]|name|id|type|len|length|min|max|size|count|limit|ttl|expir\w*|time\w*|header|field|label"
    r"|reset|regex|pattern|policy|error|message|required|enabled|prefix|endpoint|address|host|port|version|env|var"
    r"|input|placeholder|hint|mode|method|algorithm|rounds|usage|budget|status|format|arn|ref|text|title)s?(?:_|$)"
)
_COMMAND = r"\s+(?:[#\\&|;-]|//|\.{0,2}/|[A-Z_]{2,}=|(?:npm|npx|node|python3?|psql|pg_\w+|docker|make|go|uv|bash|sh)\b)"
# How a sentence describes a password, rather than gives it.
_DESCRIPTION = (
    r"(?i)(?:.*(?:ed|ing|ble|ive|ect|ly|less|ent|al|ory|ary|ous|ure|lid|[aií]d[ao]|ect[ao]|ria|nte|ura|ón)"
    r"|empty|wrong|blank|short|strong|simple|hidden|unknown|known|given|stolen|forgotten|broken|there|public|private"
    r"|default|random|unique|vacía|débil|fuerte|corta|larga|misma|nueva|plaintext|bcrypt|scrypt|login|something)$"
)


def assigned(text: str, lower: str) -> Iterator[Span]:
    for hint in [hint for hint in _HINTS if hint in lower]:
        at, is_password = lower.find(hint), hint in _PASSWORD_HINTS
        while at >= 0:
            match = _assignment().match(text, at) if _may_hold_one(lower[at : at + _SAMPLE], is_password) else None
            if span := match and _has_enough(match, is_password) and _secret_in(match):
                yield span
            at = lower.find(hint, span[1] if span else match.end("name") if match else at + len(hint))


@cache
def _assignment() -> re.Pattern[str]:
    return re.compile(_ASSIGNMENT)


def _may_hold_one(start: str, is_password: bool) -> bool:
    """Plain talk of keys and APIs is spared compiling the pattern, which would be a fifth of a hook's time."""
    if ":" in start or "=" in start or ">" in start or start.startswith(("passw", "passp", "passc", "contrase")):
        return True
    return (is_password and not _PASSWORD_SIGNS.isdisjoint(start)) or max(map(len, start.split())) >= _SHORTEST_KEY


def _has_enough(match: re.Match[str], is_password: bool) -> bool:
    """Most names are only mentioned, and followed by a plain word."""
    value = match["quoted"] or match["bare"]
    if match["sign"] or match["tag"] or len(value) >= _SHORTEST_KEY:
        return True
    return is_password and bool(
        match["listed"] or match["prose"] or match["quoted"] or not value.isalpha() or len(value) >= 10
    )


def _secret_in(match: re.Match[str]) -> Span | None:
    text, is_quoted = match.string, bool(match["quoted"])
    is_spaced = not (match["sign"] or match["listed"] or match["tag"] or match["prose"])
    before = text[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]
    name = re.split(r"[^\w-]", before.rpartition(" ")[2])[-1] + match["name"]
    lead = before[: len(before) - len(name) + len(match["name"])]
    if not (secrecy := _secrecy(name, lead, is_setting=match["sign"] == "=")):
        return None
    start = match.start("quoted" if is_quoted else "bare")
    is_env = match["sign"] == "=" and name.isupper()
    value = match["quoted"] or _bare_value(match, lead, is_env)
    if not value or is_stand_in(value) or (not is_quoted and _is_program(match["bare"], value, is_env)):
        return None
    ends_line = text[start + len(value) : start + len(value) + 1] in "\r\n"
    if secrecy is Secrecy.VAGUE:
        is_secret = _fits_vague_name(name.lower(), value, is_spaced)
    elif is_spaced or match["prose"] or match["below"] or match["listed"]:
        is_secret = _is_told(secrecy, value, match, is_option=name.startswith("--"))
    elif secrecy is Secrecy.PASSWORD:
        is_literal = (is_quoted and not _is_sentence(value)) or is_env or bool(match["tag"])
        is_word = len(value) >= 6 and not re.match(_DESCRIPTION, value) and (ends_line or match["sign"] == "=")
        is_secret = is_literal or looks_made_up(value) or (len(value) >= 4 and value.isdigit()) or is_word
    elif is_env or (is_quoted and "secret" in name.lower()):
        is_secret = (
            len(value) >= (12 if value.isdigit() else 6) and not _is_sentence(value) and (is_env or not is_code(value))
        )
    else:
        is_secret = len(value) >= 8 and " " not in value and (looks_random(value) or _is_chosen(name, value))
    if is_secret and len(value) == _SAMPLE and match["bare"]:
        value = re.split(r"[\s\"'`]", text[start : start + _LONGEST], maxsplit=1)[0]
    return (start, start + len(value)) if is_secret else None


def _secrecy(name: str, lead: str, *, is_setting: bool) -> Secrecy | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower()
    if words == "key":  # "API key", "Secret Access Key"
        words = "_".join([*lead.lower().split()[-1:], words])
    elif words == "pwd" and is_setting and lead.endswith(";"):
        return Secrecy.PASSWORD
    return _secrecy_of(words, name.isupper())


@lru_cache(1024)
def _secrecy_of(words: str, is_upper: bool) -> Secrecy | None:
    for secrecy, pattern in ((Secrecy.PASSWORD, _PASSWORD), (Secrecy.SECRET, _SECRET), (Secrecy.VAGUE, _VAGUE)):
        if found := re.search(pattern + r"(?![a-z])", words):
            rest = words[found.end() :]
            if (rest and re.search(_ABOUT, rest)) or re.search(
                r"(?:public|primary|foreign|cache|sort|partition)_key", words
            ):
                return None
            return Secrecy.VAGUE if rest and not is_upper and secrecy is Secrecy.PASSWORD else secrecy
    return None


def _bare_value(match: re.Match[str], lead: str, is_env: bool) -> str:
    """A line of a `.env` file holds its value to the end; anywhere else, the syntax around it ends it."""
    text, start = match.string, match.start("bare")
    if match["tag"]:
        return text[start : text.index("</", start)]
    if is_env and lead.strip(" \t->") in ("", "export", "ENV", "set"):
        line = text[start : start + _LONGEST].partition("\n")[0]
        return re.split(_COMMAND, line, maxsplit=1)[0].rstrip()
    value = re.split(r"[;&,][\w ]+=|\\n|`|[\"'](?!\w)|</", match["bare"], maxsplit=1)[0]
    return value.lstrip("\"'*").removesuffix("**").rstrip(".,;:)}]?")


def _is_program(word: str, value: str, is_env: bool) -> bool:
    if re.match(r"[A-Za-z_][\w.]*(?:\(\w*\)|\[\d\])[,;)]*$|(?:os|process)\.env", word):
        return True
    return bool(re.fullmatch(r"[\w.]+\(.*\)", value)) if is_env else is_code(value)


def _is_sentence(value: str) -> bool:
    """A label or a message, as in a translation file."""
    return (
        bool(re.search(r"(?i)\b(?:password|contraseña|secret|token|key|required|must|debe)\b", value)) and " " in value
    )


def _is_chosen(name: str, value: str) -> bool:
    """Made up by a person. Design tokens, such as primary-500, are words with a number."""
    return looks_made_up(value) and not ("token" in name.lower() and re.fullmatch(r"[a-z./-]+[./-]\d{1,4}", value))


def _fits_vague_name(name: str, value: str, is_spaced: bool) -> bool:
    if name in ("clave", "pass", "pw", "pwd"):
        is_version = name == "clave" and re.fullmatch(r"[A-Za-z.]+\d{1,2}(?:\.\d+)*", value)
        return not is_spaced and not is_version and len(value) >= 6 and looks_made_up(value) and "/" not in value
    if not re.fullmatch(r"[\w+/=.:%~-]{16,}", value) or re.search(r"\.[a-z]{2,5}$|/[a-z]{3,}/", value):
        return False
    if is_hash_or_uuid(value):
        return not is_spaced and len(value) >= 32 and (name == "api" or name.endswith(("_key", "sessid", "salt")))
    return looks_random(value)


def _is_told(secrecy: Secrecy, value: str, match: re.Match[str], *, is_option: bool) -> bool:
    """Whether a sentence gives the secret, rather than says something about it."""
    if secrecy is Secrecy.SECRET:
        is_id = is_hash_or_uuid(value) and not (match["prose"] or match["below"] or is_option)
        return bool(re.fullmatch(r"[\w+/=.:|~-]{16,}", value)) and looks_random(value) and not is_id
    if len(value) >= 6 and (looks_made_up(value) or looks_random(value) or (match["verb"] and value.isdigit())):
        return not re.search(r"\.[a-z]{2,4}\b|^\d+-?[a-z]+$|^\W*[a-z]+\(", value)
    if match["listed"]:
        return match["name"].isupper() and not is_code(value)
    if is_option or not match["verb"]:
        return is_option and not value.startswith("-") and len(value) >= 6 and not re.match(_DESCRIPTION, value)
    after = match.string[match.start("bare") + len(value) :][:2] if match["bare"] else ""
    is_last = after[:1] in "\r\n" or after.strip() == "."
    is_word = len(value) >= 6 and not is_method(value) and not re.match(_DESCRIPTION, value) and match["verb"] != "to"
    return is_last and (is_word or (bool(match["quoted"]) and not _is_sentence(value)))
