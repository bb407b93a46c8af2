"""Blanks out what a person pasted or quoted, keeping every offset, so that only their own words are read."""

import re
from collections.abc import Iterator

from bitacorista_tui.domain.vocabulary import BEGIN, END, OUR_MARK
from bitacorista_tui.language.handover import foreign_span

PASTE = "\x00"  # fills a pasted block
QUOTE = "_"  # fills a quotation or inline code, which may still be a subject

FENCE = re.compile(r"(?s)(```+|~~~+)(?P<language>[^\n`]{0,80}\n)?(?P<code>.*?)(?:\1|\Z)")

# These are compiled when first needed: most messages are one plain line.
_RESUMEN = rf"(?s){BEGIN}.*?(?:{END}|\Z)"
_ENTRY_MARK = r"\(E\d+, \d{4}-\d\d-\d\d\)"
# A section of a resumen that was copied without those markers: a heading in capitals, and bullets that only we write.
_RESUMEN_SECTION = rf"""(?mx)
    ^(?: (?:WHERE\ WE\ LEFT\ OFF|DÓNDE\ LO\ DEJAMOS|THIS\ CAME\ UP\ BEFORE|ESTO\ YA\ SURGIÓ\ ANTES
           |ACTIVE\ TRACKS|TRACKS\ ACTIVOS):
       | [A-Z][A-ZÁÉÍÓÚ' ]{{3,40}}(?:\([^\n]{{1,100}}\))?:(?=\r?\n-\ [^\n]{{0,1000}}(?:{_ENTRY_MARK}|\bE\d{{3}})) )
    \r?(?:\n[- ][^\n]*)+"""
_TRIPLE_QUOTES = r'(?s)""".*?(?:"""|\Z)'
# Clients name their own tags with a hyphen or an underscore: <system-reminder>, <environment_context>.
_TAGS = r"""(?six)
    (?:^|(?<=\n))[ \t]*<([a-z]+[-_][\w-]+)[^<>\n]{0,200}>.*?(?:</\1>|\Z)
  | <(system-reminder|documents?|documento|doc|article|post|e?mail|correo|message|texto|readme|transcript|pasted|quote)
     (?:\ [^<>\n]{0,200})?>(?=.).*?(?:</\2>|\Z)
  | <(text|file|content|source|page|context|data|input)(?:\ [^<>\n]{0,200})?>[ \t\r]*\n.*?(?:</\3>|\Z)"""
_QUOTES = (
    r"""(?<!\w)(?:"[^"\n]{1,600}"|'(?:[^'\n]|'(?=\w)){1,200}'(?!\w))|“[^“”]{1,1200}”|«[^«»]{1,1200}»|`[^`\n]{1,300}`"""
)
_QUOTED_PASSAGE = r'(?m)^"[^"]{1,5000}\n[^"\n]{0,1000}"[ \t\r]*$'

_MACHINE_LINE = re.compile(
    r"""(?:
        >|\$\ |//|/\*|\#[ !']|--\ |@@|\+\+\+|[{}\]|│┃┏┡└├╭╰⎿✓✔✗✘❯]|</?\w+[ >]|"[\w-]+":\ |[\w.-]+@[\w.-]+[: ]
      | \[?\d{2,4}[-/:]\d\d[-/:]\d\d | (?=[a-f]*\d)[0-9a-f]{6,40}[ ]
      | \[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|TRACE|FAILED|FAIL|PASSED|DETAIL|HINT)\b
      | [\w.]{0,80}(?:Error|Exception|Warning|error|fatal|warning|panic)(?:\[\w+\]|\ TS\d+)?:
      | Traceback\ |File\ "|at\ [\w.$<>]+\ ?\(|npm\ (?:ERR|WARN)|[\w./\\:-]{1,160}\.\w+[:(]\d+
      | (?:def|class|func|function|fn)\ \w+[(:]|(?:const|let|var)\ \w+\ =|import\ [\w.]+$|from\ [\w.]+\ import
      | [\w.\[\]]{1,60}\ (?:[:+]?=\ \S+$|<-\ ) | \S{1,80}\ @\ \S+$
    )""",
    re.VERBOSE,
)


def mask(text: str) -> str:
    """The text at the same length, with pasted blocks filled with PASTE and quotations with QUOTE."""
    if "<" in text:
        text = re.sub(_TAGS, _blank, without_our_own(text))
    if "```" in text or "~~~" in text:
        text = FENCE.sub(_blank, text)
    if ":\n- " in text or ":\r\n- " in text:
        text = re.sub(_RESUMEN_SECTION, _blank, text)
    if '"""' in text:
        text = re.sub(_TRIPLE_QUOTES, _blank, text)
    start, stop = foreign_span(text)
    text = text[:start] + PASTE * (stop - start) + text[stop:]
    if '\n"' in text or text.startswith('"'):
        text = re.sub(_QUOTED_PASSAGE, _blank, text)
    text = "\n".join(_own_lines(text.split("\n")))
    if '"' in text or "`" in text or " '" in text or "“" in text or "«" in text or text.startswith("'"):
        text = re.sub(_QUOTES, lambda quote: QUOTE * len(quote[0]), text)
    return text


def without_our_own(text: str) -> str:
    """The text at the same length, with any resumen that we wrote into it filled with PASTE."""
    return re.sub(_RESUMEN, _blank, text) if BEGIN in text else text


def _blank(block: re.Match[str]) -> str:
    return PASTE * len(block[0])


def _own_lines(lines: list[str]) -> Iterator[str]:
    """Lines indented further than the first are pasted, unless they are list items or continue the person's own."""
    margin, follows_own = None, False
    for line in lines:
        bare = line.strip()
        if not bare:
            follows_own = False
            yield line
            continue
        indent = 0 if line[0] == bare[0] else len(line[: line.index(bare[0])].expandtabs(4))
        if margin is None or indent < margin:
            margin = indent
        set_off = indent - margin >= (4 if follows_own else 2) and not (bare[0] in "-*•" or bare[0].isdigit())
        follows_own = not (set_off or _is_machine_made(bare))
        yield line if follows_own else PASTE * len(line)


def _is_machine_made(line: str) -> bool:
    if _MACHINE_LINE.match(line) or line.endswith(("{", ");", "};")) or line.startswith(OUR_MARK):
        return True
    if line.count("\t") > 1 or (line.endswith(")") and re.search(_ENTRY_MARK, line[-40:])):
        return True
    return "=" in line and line.count("=") > 2 + line.count(" ") // 3
