"""What a value looks like: a secret, or something that stands where one would."""

import re

# A variable, a placeholder, a path, a type.
_STAND_IN = r"""(?x)
    \$(?:[{(]|[A-Z0-9_]+$|[A-Za-z_:]+$) | \{\{ | [<{\[(]\{?[A-Za-z_][^\d!@$%^&*]*(?:[>}\])]\W*)?$ | <[\w -]+>$
    | %(?:[sdv]|\w+%|\(\w+\)s)$ | [~.]{0,2}/(?![\w+/=]{30,}$)[\w./-]*$ | \W+$ | .*(?:\.\.\.|…|\*\*\*|\[redacted|\$\{)
    | (?i: .*xxxx | x+$ | (?:your|tu|my|mi|some|insert|replace|example|test|mock|fake|dummy)[_ -][\D]*$ | https?:
      | (?:str|string|text|int|bool|boolean|none|null|nil|true|false|undefined|required|optional|redacted|pass|pw|pwd
          |password|contraseña|token|secret)\??$ )
"""
# A call, a constant, or a name that says where the secret is kept.
_CODE = r"""(?x)
    [&*!]?[A-Za-z_][\w.:?]*[(\[<](?![\d]) | [A-Z]+(?:_[A-Z0-9]+)+!?$ | (?:new|await|async|function|typeof|self|this)$
    | (?=[A-Za-z_]+(?:\??[._][A-Za-z_]+)+!?$) (?i: .*(?:pass|pw|secret|token|key|env|conf|self|arg|data|value|clave) )
    | [A-Z]{0,3}[a-z]+(?:[A-Z][a-z]+)*(?:Pass|Pw|Secret|Token|Key)[A-Za-z]*$
    | (?:pass|secret|token|key)[a-z]*(?:[A-Z][a-z]+)+$
"""
_METHOD = r"(?i)(?:sha|aes|md|rsa|hs|rs|es|ed|utf|base|argon|pbkdf|bcrypt|scrypt|oauth|x|u?int|u)-?\d{1,5}[a-z-]{0,9}$"


def is_stand_in(value: str) -> bool:
    return bool(re.match(_STAND_IN, value))


def is_code(value: str) -> bool:
    return bool(re.match(_CODE, value))


def is_hash_or_uuid(value: str) -> bool:
    return bool(re.fullmatch(r"(?i)[0-9a-f-]+", value))


def is_method(value: str) -> bool:
    """Such as SHA-256."""
    return bool(re.match(_METHOD, value))


def looks_made_up(value: str) -> bool:
    """One word of letters with digits or signs, as passwords are."""
    is_mixed = re.search(r"[\d!@#$%^&*+]", value.rstrip("!*")) and any(map(str.isalpha, value))
    return bool(is_mixed) and " " not in value and not is_method(value)


def looks_random(value: str) -> bool:
    """It has a long run that keeps changing between digits, capitals and small letters, as no name does."""
    for run in re.findall(r"[A-Za-z0-9]{10,}", value):
        pieces = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+", run)
        is_choppy = len(run) < 3.4 * len(pieces)
        if is_choppy or (len(run) >= 12 and _has_mix(run, pieces)) or (len(run) >= 20 and len(pieces) <= 2):
            return True
    return bool(re.search(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}", value))


def _has_mix(run: str, pieces: list[str]) -> bool:
    is_numbered = sum(map(str.isdigit, run)) >= 3 and not run.isdigit()
    return is_numbered or sum(len(piece) <= 2 for piece in pieces) >= 4 or (run.isupper() and len(run) >= 18)
