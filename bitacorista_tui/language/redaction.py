"""Replaces secrets before anything is stored.

A secret is known by its own shape (a provider's prefix) or by its place (a URL, an assignment), never by looking
random: commit hashes and UUIDs stay. Every message passes through here, so a pattern is compiled and run only when
one of its hints occurs in the text.
"""

import re

MARK = "[redacted]"

_START = r"(?:(?<![A-Za-z0-9_-])|(?<=\\n))"
_KEY_BLOCK = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = r"(?:\s|\\[nr]|[>\"',+]){0,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): .{1,80})"

# Hints, in their exact case, and the pattern that they call for. Group 1, if any, is the part to replace.
_SHAPES = (
    (
        ("PRIVATE KEY",),
        rf"-----BEGIN {_KEY_BLOCK}(?:(?:[^-]|-(?!----)){{0,20000}}-----END {_KEY_BLOCK}|(?:{_KEY_LINE})+)",
    ),
    (("sk-",), _START + r"sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|(?=[\w-]{0,80}[A-Za-z0-9]{12})[\w-]{16,})"),
    (("k_live_", "k_test_", "whsec_"), _START + r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), _START + r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("AKIA", "ASIA", "ABSK"), _START + r"(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|ABSK[A-Za-z0-9+/=]{40,})"),
    (("AIza", "ya29.", "GOCSPX-"), _START + r"(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}"),
    (("xox", "xapp-"), _START + r"(?:xox[a-z]|xapp)-[\w-]{10,}"),
    (("hf_", "sk_", "npm_", "r8_", "shpat_", "dop_v1_"), _START + r"(?:hf|g?sk|npm|r8|shpat|dop_v1)_[A-Za-z0-9]{24,}"),
    (("xai-", "pplx-", "tvly-"), _START + r"(?:xai|pplx|tvly)-[A-Za-z0-9]{24,}"),
    (("glpat-", "pypi-Ag", "sb_secret_", "AGE-SECRET"), _START + r"(?:glpat-|pypi-Ag|sb_secret_|AGE-SECRET)[\w-]{16,}"),
    (("SG.",), _START + r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyJ",), _START + r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    ((":AA",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    (("://",), r"://[^\s/:@]{0,200}:(?![$<{%*\[])(?!\d{1,5}[/?#])([^\s/\"'`]{1,200}|[^\s@\"'`]{1,200})@(?=[\w\[])"),
    (("://",), r"https?://([\w-]{24,})@"),
    (("mysql", "mariadb"), r"\b(?:mysql|mariadb)\w{0,8} [^\n]{0,200}?(?<= )-p(?![$<\[])([^\s`]{4,})"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})"),
    (("earer ", "Basic "), r"(?:[Bb]earer|: Basic) (?=[\w.~+/-]{0,200}[\d=])([\w.~+/-]{12,}=*)"),
    (("curl ",), r" (?:-u|--user) [\"']?[\w.@-]{1,100}:(?![$<{\[])([^\s\"']+)"),
)

_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "contrase", "clave")
_ASSIGNMENT = r"""(?ix)
    (?: (?P<password> pass(?:word|wd|phrase) | [_.-]pass | [_.;-]pwd | contrase[ñn]a )
      | secreto? | token | clave | (?:api|access|secret|private|account|auth|signing|encryption|master)[_ -]?key
      | (?-i:_KEY) | (?P<vague> \bpass | \bpwd | key ) )
    (?P<suffix> (?-i: (?:_[A-Z0-9]{1,20}){1,3} ) )?
    (?P<sign> \\?["'*`]{0,2} [ \t]{0,20} (?: := | => | =(?!=) | :(?!:)\*{0,2} ) [ \t]{0,20}
      | [ ](?:is|es)[: ]{1,2} | [ ] )
    (?= (?P<quote>\\?["'`]) (?P<quoted>[^\n]{1,500}?) (?P=quote) | (?P<bare>[^\s"'`]{1,4000}) )
"""
# What stands where a secret would: a variable, a placeholder, a path, a type.
_STAND_IN = r"""(?x)
    \$(?:[{(]|[A-Z0-9_]+$|[A-Za-z_]+$) | [<{%\[(~] | /(?![\w+/=]{30,}$) | \W+$ | .*(?:\.\.\.|…)
    | (?i: x+$ | (?:your|tu)[_ -] | https?:
      | (?:str|string|text|int|bool|none|null|nil|true|false|undefined|password|token|secret)$ )
"""
# A call, a constant, or a name that says where the secret is kept.
_CODE = r"""(?x)
    [A-Za-z_][\w.]*[(\[](?!\d) | [A-Z]+(?:_[A-Z]+)+$
    | (?=[A-Za-z_]+(?:[._][A-Za-z_]+)+$) (?i: .*(?:pass|pw|secret|token|key|env|conf|self|arg|data|value|clave) )
"""
_HASH_OR_UUID = r"(?i)[0-9a-f-]+$"


def redact(text: str) -> str:
    for hints, pattern in _SHAPES:
        for hint in hints:
            if hint in text:
                text = re.sub(pattern, _hide, text)
                break
    lower = text.lower()
    for hint in _NAME_HINTS:
        if hint in lower:
            return _hide_assigned(text)
    return text


def _hide(match: re.Match[str]) -> str:
    if not match.lastindex:
        return MARK
    return match.string[match.start() : match.start(1)] + MARK + match.string[match.end(1) : match.end()]


def _hide_assigned(text: str) -> str:
    pieces, done = [], 0
    for match in re.finditer(_ASSIGNMENT, text):
        start = match.start("quoted" if match["quoted"] else "bare")
        if start < done:
            continue
        value = match["quoted"] or re.split(r"[;&]\w+=|\\n", match["bare"], maxsplit=1)[0].rstrip(".,;)}")
        if value and _is_secret(value, match):
            pieces += [text[done:start], MARK]
            done = start + len(value)
    return "".join([*pieces, text[done:]])


def _is_secret(value: str, match: re.Match[str]) -> bool:
    """Tells `password=hunter2` from `password: str`, `token = read_token()` and "the password is wrong"."""
    if re.match(_STAND_IN, value) or (match["bare"] and re.match(_CODE, value)):
        return False
    sign = match["sign"]
    has_digit = any(map(str.isdigit, value))
    looks_made_up = has_digit and any(map(str.isalpha, value)) and " " not in value
    if match["vague"] or match["suffix"]:
        shortest = 20 if (match["vague"] or "").lower() == "key" else 6
        is_id = match["vague"] and re.match(_HASH_OR_UUID, value)
        return looks_made_up and len(value) >= shortest and sign != " " and not is_id
    if sign == " " and not match["password"] and re.match(_HASH_OR_UUID, value):
        return False
    if sign.strip(" :") in ("is", "es") or sign == " ":
        return looks_made_up and len(value) >= (7 if match["password"] else 16)
    is_literal = bool(match["quoted"]) or sign == "="
    if match["password"]:
        return is_literal or (len(value) >= 4 and has_digit) or _is_setting(match, value)
    if " " in value or len(value) < 8:
        return False
    return looks_made_up or len(value) >= (20 if not is_literal else 12 if value.isdigit() else 8)


def _is_setting(match: re.Match[str], value: str) -> bool:
    """Whether one word ends the line, as in a YAML or INI file and unlike a sentence."""
    end = match.start("bare") + len(value)
    return len(value) >= 6 and match.string[end : end + 1] in "\r\n"
