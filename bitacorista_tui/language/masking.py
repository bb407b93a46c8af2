"""Blanks out what the user pasted or quoted, keeping every offset, so that only their own words are read."""

import re
from collections.abc import Iterator

PASTE = "\x00"  # fills a pasted block; the reader sees one token for it
QUOTE = "_"  # fills a quotation or inline code, which may still be a subject

FENCE = re.compile(r"(?s)(```+|~~~+)(?P<language>[^\n`]{0,80}\n)?(?P<code>.*?)(?:\1|\Z)")
_RESUMEN = r"(?s)<!-- bitacorista:begin -->.*?(?:<!-- bitacorista:end -->|\Z)"
# Clients name their own tags with a hyphen or an underscore: <system-reminder>, <environment_context>.
_CLIENT_TAGS = (
    r"(?s)(?:^|(?<=\n))[ \t]*<([a-z]+[-_][\w-]+)[^<>\n]{0,200}>.*?(?:</\1>|\Z)|<(system-reminder)>.*?(?:</\2>|\Z)"
)
_QUOTES = (
    r"""(?<!\w)(?:"[^"\n]{1,600}"|'(?:[^'\n]|'(?=\w)){1,200}'(?!\w))|“[^“”]{1,1200}”|«[^«»]{1,1200}»|`[^`\n]{1,300}`"""
)

_PASTED_START = re.compile(
    r"""(?:
        >|\$\ |//|/\*|\#[ !]|--\ |@@|\+\+\+|[{}\]|│┃┏┡└├╭╰⎿]|</?\w+[ >]
      | \[?\d{2,4}[-/:]\d\d[-/:]\d\d | (?=[a-f]*\d)[0-9a-f]{6,40}[ ]
      | \[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|TRACE|FAILED|FAIL|PASSED|DETAIL|HINT)\b
      | [\w.]{0,80}(?:Error|Exception|Warning|error|fatal|warning|panic)(?:\[\w+\]|\ TS\d+)?:
      | Traceback\ |File\ "|at\ [\w.$<>]+\ ?\(|npm\ (?:ERR|WARN)|[\w./-]{1,120}\.\w+:\d+:
      | (?:def|class|func|function|fn)\ \w+[(:]|(?:const|let|var)\ \w+\ =|import\ [\w.]+$|from\ [\w.]+\ import
      | [\w.\[\]]{1,60}\ [:+]?=\ \S+$
    )""",
    re.VERBOSE,
)
_RESUMEN_HEADINGS = (
    *("DECISIONES FIRMES:", "PREFERENCIAS:", "NO PROPONER (descartado):", "INFERIDO:", "CONFLICTOS ACTIVOS:"),
    *("FIRM DECISIONS:", "PREFERENCES:", "DO NOT PROPOSE (ruled out):", "UNCONFIRMED:", "OPEN CONFLICTS:"),
)
_RESUMEN_MARK = r"\(E\d+, \d{4}-\d\d-\d\d\)$"


def mask(text: str) -> str:
    """The text at the same length, with pasted blocks filled with PASTE and quotations with QUOTE."""
    if "<" in text:
        text = re.sub(_CLIENT_TAGS, _blank, without_our_own(text))
    if "```" in text or "~~~" in text:
        text = FENCE.sub(_blank, text)
    if "\n" in text or _looks_pasted(text.strip()):
        text = "\n".join(_own_lines(text.split("\n")))
    if '"' in text or "`" in text or " '" in text or "“" in text or "«" in text or text.startswith("'"):
        text = re.sub(_QUOTES, lambda quote: QUOTE * len(quote[0]), text)
    return text


def without_our_own(text: str) -> str:
    """The text at the same length, with any resumen that we wrote into it filled with PASTE."""
    return re.sub(_RESUMEN, _blank, text) if "<!--" in text else text


def _blank(block: re.Match[str]) -> str:
    return PASTE * len(block[0])


def _own_lines(lines: list[str]) -> Iterator[str]:
    """Lines indented further than the first are pasted, unless they are list items or continue the user's own."""
    margin, follows_own = None, False
    for line in lines:
        bare = line.strip()
        if not bare:
            follows_own = False
            yield line
            continue
        indent = len(line[: line.index(bare[0])].expandtabs(4))
        margin = indent if margin is None else min(margin, indent)
        set_off = indent - margin >= (4 if follows_own else 2) and not (bare[0] in "-*•" or bare[0].isdigit())
        follows_own = not (set_off or _looks_pasted(bare))
        yield line if follows_own else PASTE * len(line)


def _looks_pasted(line: str) -> bool:
    if _PASTED_START.match(line) or line in _RESUMEN_HEADINGS or line.endswith(("{", ");", "};")):
        return True
    if line.endswith(")") and re.search(_RESUMEN_MARK, line[-40:]):
        return True
    return "=" in line and line.count("=") > 2 + line.count(" ") // 3
