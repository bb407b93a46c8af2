"""Blanks out what a person pasted or quoted, keeping every offset, so that only their own words are read."""

import re
from collections.abc import Iterator

from bitacorista_tui.domain.vocabulary import BEGIN, END, OUR_MARK

PASTE = "\x00"  # fills a pasted block
QUOTE = "_"  # fills a quotation or inline code, which may still be a subject

FENCE = re.compile(r"(?s)(```+|~~~+)(?P<language>[^\n`]{0,80}\n)?(?P<code>.*?)(?:\1|\Z)")

# These are compiled when first needed: most messages are one plain line.
_RESUMEN = rf"(?s){BEGIN}.*?(?:{END}|\Z)"
_ENTRY_MARK = r"\(E\d+, \d{4}-\d\d-\d\d\)"
# A section of a resumen that was copied without those markers: a heading in capitals, and bullets that only we write.
_RESUMEN_SECTION = rf"""(?mx)
    ^(?: (?:WHERE\ WE\ LEFT\ OFF|DÓNDE\ LO\ DEJAMOS|THIS\ CAME\ UP\ BEFORE|ESTO\ YA\ SURGIÓ\ ANTES|ACTIVE\ TRACKS|TRACKS\ ACTIVOS):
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

_WRITING = r"""(?:post|article|e-?mail|mail|letter|message|text|readme(?:\.md)?|thread|comment|tweet|blog|excerpt|passage
    |transcript|review|feedback|response|reply|answer|newsletter|docs?|documentation|output|chat|conversation|advice
    |art[ií]culo|correo|carta|mensaje|texto|hilo|comentario|publicaci[oó]n|fragmento|respuesta|documentaci[oó]n|salida)"""
_REWORK = r"""(?:summari[sz]e|sum\ up|tl;?dr|translate|proofread|paraphrase|rephrase|fact-?check|critique
    |res[uú]m[eií](?:me|r|lo)?|trad[uú]c[eií](?:me|r|lo)?|parafrasea)"""
_CONSIDER = r"""(?:reply\ to|respond\ to|answer|explain|rewrite|reword|shorten|review|read|analy[sz]e|improve|correct
    |think\ (?:of|about)|thoughts\ on|agree\ with|make\ of|opinion\ (?:of|on)|look\ at|check
    |resp[oó]nde\w*|contesta\w*|expl[ií]ca\w*|reescribe|revisa|lee|analiza|mejora|corrige|mira|opinas\ de|te\ parece)"""
_THIS = r"(?:this|these|the\ following|est[eao]s?|(?:el|la|lo)\ siguiente)"
# What hands a text over: "Summarise this post:", "Ana wrote:", "here is their README:".
_HANDOVER = rf"""(?ix)
    (?: (?:^|[.!?,]\ |(?:please|you|puedes|podr[ií]as|favor)\ ){_REWORK}\b
      | \b{_CONSIDER}\ (?:a\ )?(?:{_THIS}|the|their|his|her|el|la|su)\ (?:\w+\ ){{0,2}}{_WRITING}\b
      | \b(?:reply\ to|respond\ to|answer|rewrite|explain|resp[oó]nde\w*(?:\ a)?|contesta\w*(?:\ a)?)\ {_THIS}(?=:|\s*$)
      | \b(?:here(?:'s|’s|s|\ is|\ are)|this\ is|below\ is|from|aqu[ií]\ (?:est[aá]|tienes|va)|est[ea]\ es|te\ (?:paso|pego))
          \ (?!my\b|our\b|mis?\b|some\b)(?:[\w'’]+\ ){{1,3}}{_WRITING}\b(?=[^.!?\n]{{0,60}}:\s*$)
      | \b(?:got|received|found|saw|(?:sent|forwarded)(?:\ me|\ us)?|recib[ií]|encontr[eé]|lleg[oó]|mand[oó]|envi[oó])
          \ (?:{_THIS}(?=:|\ from|\ on|\ online)|(?:{_THIS}|an?|una?)\ (?:\w+\ )?{_WRITING}\b)(?=[^.!?\n]{{0,60}}:)
      | (?<!\bI\ )(?<!\bwe\ )(?<!\bte\ )(?<!\bit\ )\b(?:wrote|writes|said|says|replied|posted|escribi[oó]|dijo|dice|respondi[oó])
          (?:\ this|\ esto)?(?=:)
    ) [^:\n]{{0,100}}? (?::(?!\S)|[.?!]?\s*$)"""
_HANDBACK = rf"(?ix)\b(?:{_REWORK}|{_CONSIDER})\ (?:\w+\ ){{0,3}}(?:above|anterior|de\ arriba)\b|^(?:please\ )?{_REWORK}\ (?:this|that|it|esto)\b"
# What opens a mail or a README, with no word from the person.
_FOREIGN_START = r"""(?imx)
    ^(?:from|de|to|para):\ [^\n]{1,200}\n(?:to|para|cc|subject|asunto|date|sent|fecha|enviado):
  | ^(?:subject|asunto):\ [^\n]{1,200}\n\s{0,4}(?:hi|hello|dear|hey|hola|estimad)
  | ^-{2,20}\ ?(?:forwarded|original|mensaje)\ \w+
  | ^(?:dear|estimad[oa]s?|(?:hi|hello|hey|hola)\ (?:all|team|everyone|equipo|a\ todos))\b[^\n]{0,30}[,:]\r?$"""
_README_SECTION = (
    r"(?im)^#{1,3} (?:install(?:ation)?|usage|licen[cs]e|contributing|getting started|instalaci[oó]n|uso|licencia)\s*$"
)
_RULER = r"(?m)^(?:-{3,}|={3,})[ \t\r]*$"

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
_LONGEST_HANDOVER = 400  # characters at the start of a line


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
    if "\n" in text or ": " in text:
        start, stop = _foreign_span(text)
        text = text[:start] + PASTE * (stop - start) + text[stop:]
    if '\n"' in text:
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


def _foreign_span(text: str) -> tuple[int, int]:
    """Where someone else's writing lies. Unless something fences it in, nothing tells where it ends."""
    if (start := _handed_over(text)) is not None:
        rest = text[start:].lstrip()
        if rest.startswith((PASTE, ">", '"', "“", "«")):
            return 0, 0
        rulers = re.compile(_RULER).finditer(text, start) if rest.startswith(("---", "===")) else iter(())
        closing = next(rulers, None) and next(rulers, None)
        return start, closing.end() if closing else len(text)
    if "\n" not in text:
        return 0, 0
    last_line = text.rstrip().rfind("\n") + 1
    if re.search(_HANDBACK, text[last_line : last_line + _LONGEST_HANDOVER]):
        return 0, last_line
    if mail := re.search(_FOREIGN_START, text[:2000]):
        return mail.start(), len(text)
    if "# " in text and re.search(_README_SECTION, text) and (title := re.search(r"(?m)^#{1,3} ", text)):
        return title.start(), len(text)
    return 0, 0


def _handed_over(text: str) -> int | None:
    """Where a text starts that one of the first lines hands over."""
    start = 0
    for line in text[:2000].split("\n", 6)[:6]:
        if cue := re.search(_HANDOVER, line[:_LONGEST_HANDOVER]):
            return start + cue.end()
        start += len(line) + 1
    return None


def _own_lines(lines: list[str]) -> Iterator[str]:
    """Lines indented further than the first are pasted, unless they are list items or continue the person's own."""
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
        follows_own = not (set_off or _is_machine_made(bare))
        yield line if follows_own else PASTE * len(line)


def _is_machine_made(line: str) -> bool:
    if _MACHINE_LINE.match(line) or line.endswith(("{", ");", "};")) or line.startswith(OUR_MARK):
        return True
    if line.count("\t") > 1 or (line.endswith(")") and re.search(_ENTRY_MARK, line[-40:])):
        return True
    return "=" in line and line.count("=") > 2 + line.count(" ") // 3
