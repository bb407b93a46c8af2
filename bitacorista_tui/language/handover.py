"""Finds the writing of other people that a message holds with nothing to fence it in: a post, a mail, a README."""

import re

OPENING = 2000  # characters, in which a text is handed over or a mail starts
OPENING_LINES = 6
LONGEST_CUE = 400  # characters at the start of a line
BRIEF_CUE = 100  # when it has no colon

# The cues are matched with text in lower case, which is three times as fast as ignoring case.
_THIS = r"(?:this|these|the\ following|est[eao]s?|(?:el|la|lo)\ siguiente)"
_WRITING = r"""(?:post|article|e-?mail|mail|letter|message|text|readme(?:\.md)?|thread|comment|tweet|blog|excerpt
    |passage|transcript|review|feedback|response|reply|answer|newsletter|document|docs?|documentation|output|chat
    |conversation|advice|art[ií]culo|correo|carta|mensaje|texto|hilo|comentario|publicaci[oó]n|fragmento|respuesta
    |documento|documentaci[oó]n|salida)"""
# Whatever these verbs are applied to is only material.
_REWORK = r"""(?:summari[sz]e|sum\ up|tl;?dr|translate|proofread|paraphrase|rephrase|fact-?check|critique
    |(?:shorten|condense|polish|reword|rewrite|simplify|acorta|abrevia|reformula|reescribe|simplifica|pule)(?=:)
    |res[uú]m[eií](?:me|r|lo)
    |res[uú]m[eií](?=:|\ (?:est|el\b|l[ao]\b|l[ao]s\b))|trad[uú]c[eií](?:me|r|lo)?|parafrasea)"""
# An order whose object is not named, and whose result is a form of writing: "make it friendlier", "dame tres viñetas".
_RESHAPE = r"""(?:(?:make|put|turn|say|write|convert|format|give|get|pull|extract|list)
      \ (?:it|this|that|me|into|out|the)
    |dame|saca\w*|extrae|(?:haz|pon|p[aá]sa|convi[eé]rte|escr[ií]be|di)(?:me)?l[oa])\b[^.:\n]{0,30}?\b
    (?:bullet(?:s|\ points)|(?:key|main)\ (?:points|ideas)|takeaways|gist|haiku|poem|tweet|headline|subject\ line|tl;?dr
      |(?:in|into|to)\ (?:plain\ )?(?:english|spanish|french|german|portuguese|italian)|friendlier|politer|nicer
      |(?:more|less|m[aá]s|menos)\ (?:formal|casual|polite|concise|professional|friendly|amable|breve|profesional)
      |vi[ñn]etas|(?:puntos|ideas)\ (?:clave|principales)|poema|tuit|titular
      |(?:al|en)\ (?:ingl[eé]s|espa[ñn]ol|franc[eé]s))\b"""
_VENUE = r"""(?:reddit|hn|hacker\ ?news|twitter|linkedin|slack|discord|stack\ ?overflow|youtube|medium|internet
    |(?:an?|the|some|una?|el)\ (?:\w+\ )?(?:forum|blog|post|article|thread|book|foro|art[ií]culo|hilo|libro))"""
# "I found this on Reddit.", "Lo he leído en un foro.", "[10:32] Tom:"
_SOURCED = rf"""(?x)\s*
    (?: (?:i\ )?(?:just\ )?(?:found|saw|read|copied)\ (?:this|it)\ (?:on|in|from)\ {_VENUE}\b[^.\n]{{0,30}}[.:\n]
      | (?:est[eo]\ )?(?:lo\ )?(?:he\ )?(?:le[ií]do|visto|le[ií]|vi|encontr[eé]|encontrado|copi[eé])
          \ (?:esto\ )?(?:en|de)\ {_VENUE}\b[^.\n]{{0,30}}[.:\n]
      | \[\d\d?:\d\d[^\]\n]{{0,20}}\]\ [\w\ ]{{2,30}}:(?=\s) )"""
_ANSWER = r"(?:reply\ to|respond\ to|answer|rewrite|explain|resp[oó]nde\w*(?:\ a)?|contesta\w*(?:\ a)?)"
_CONSIDER = rf"""(?:{_ANSWER}|reword|shorten|review|read|analy[sz]e|improve|correct|look\ at|check
    |think\ (?:of|about)|thoughts\ on|agree\ with|make\ of|opinion\ (?:of|on)
    |expl[ií]ca\w*|reescribe|revisa|lee|analiza|mejora|corrige|mira|opinas\ de|te\ parece)"""
_PRESENT = r"""(?:here(?:'s|’s|s|\ is|\ are)|this\ is|below\ is|from
    |aqu[ií]\ (?:est[aá]|tienes|va)|est[ea]\ es|te\ (?:paso|pego))"""
_RECEIVE = r"""(?:got|received|found|saw|(?:sent|forwarded)(?:\ me|\ us)?
    |recib[ií]|encontr[eé]|lleg[oó]|llegado|mand[oó]|envi[oó])"""
_REPORT = r"(?:wrote|writes|said|says|replied|posted|told\ (?:me|us)|escribi[oó]|dijo|dice|respondi[oó])"

# "Summarise this post:", "here is their README:", "I got this from Ana:", "Ana wrote:". They compile on first use.
_HANDOVER = rf"""(?x)\b
    (?: (?:^|(?<=[.!?,]\ )|(?:please|you|puedes|podr[ií]as|favor)\ ){_REWORK}\b
          (?=[^\n]*:|\ {_THIS}\b|\W*(?:please)?\W*$)
      | {_CONSIDER}\ (?:{_THIS}|(?:the|their|his|her|el|la|su)(?=[^.\n]*:))\ (?:\w+\ ){{0,2}}{_WRITING}\b
      | ^(?:please\ )?{_RESHAPE}
      | {_ANSWER}\ (?:{_THIS}(?=:|\s*$)|(?P<addressee>\w\w+)(?=:))
      | {_PRESENT}\ (?!my\b|our\b|mis?\b|some\b)(?:[\w'’]+\ ){{1,3}}{_WRITING}\b(?=[^.!?\n]{{0,60}}:\s*$)
      | {_RECEIVE}\ (?:{_THIS}(?=:|\ from|\ on|\ en\ |\ de\ )|(?:{_THIS}|an?|una?)\ (?:\w+\ )?{_WRITING}\b)
          (?=[^.!?\n]{{0,60}}:)
      | (?:fix|correct|check|corrige|revisa)\ (?:\w+\ )?(?:grammar|spelling|typos|ortograf[ií]a|gram[aá]tica)
      | make\ {_THIS}\ (?:sound|shorter|more|less)\b | what\ {_THIS}\ means | (?:summary\ of|resumen\ de)\ {_THIS}
      | (?:in\ the|en\ la)\ (?:console|logs?|terminal|consola)(?=:)
      | (?<!\bi\ )(?<!\bwe\ )(?<!\bte\ ){_REPORT}(?:\ this|\ esto)?(?=:)
    ) [^:\n]{{0,100}}? (?::(?!\S)|[.?!]?\s*$)"""
_HANDBACK = rf"""(?x)
    \b(?:{_REWORK}|{_CONSIDER})\ (?:\w+\ ){{0,3}}(?:above|anterior|de\ arriba)\b
  | ^(?:please\ )?{_REWORK}\ (?:this|that|it|esto)\b
  | ^(?:please\ )?{_RESHAPE} | ^\^ | \b(?:that|this)(?:'s|\ is|\ was)\ from\ (?:a|an|the)\b"""
# Weaker signs, after which nothing is confirmed. An opening that ends in a colon is one, unless it is of this kind:
_OWN_HEADING = r"""(?:we|i|my|our|let'?s|decid\w*|decisi[oó]n\w*|rules?|remember|notes?|from\ now|going\ forward|things?
    |update|plan|stack|also|ok|important|answers?|changes?|preferences?|conventions?|requirements?|final|verdict|context|contexto
    |mis?|nuestr\w+|\w+[ae]mos|reglas?|normas?|recuerda|notas?|ahora|cosas?|importante|cambios?|requisitos|vale|dale)"""
_LEAD_IN = rf"""(?x)\s*
    (?: (?![^\n:]{{0,80}}\b{_OWN_HEADING}\b)
          (?: [^\n:]{{1,80}}:[\ \r]*\n
            | [^.\n:]{{0,80}}\b{_THIS}\b[^.\n:]{{0,40}}(?::\s|\?[\ \r]*\n|(?<![.!])\n[\ \r]*\n) )
      | (?:is\ this|¿?es\ (?:est[eao]|buen|cierto|verdad))[^.\n?]{{0,40}}\?
      | [^.\n]{{0,30}}\b{_RECEIVE}\ {_THIS}\b
      | (?:(?:make|put|turn)\ (?:it|this|that)|(?:haz|pon|p[aá]sa)l[oa])\b[^.\n]{{0,50}}(?:\n[\ \r]*\n|:\s)
      | \[?\d\d?:\d\d[^\n]{{0,30}}:\s )"""
_ASKS_OPINION = r"(?i)\n\W*(?:thoughts|any good|agree|what do you think|qu[eé] (?:te parece|opinas|piensas))\?\s*$"
_MAIL = r"""(?mx)
    ^(?: (?:from|de|to|para):\ [^\n]{1,200}\n(?:to|para|cc|subject|asunto|date|sent|fecha|enviado):
       | (?:subject|asunto):\ [^\n]{1,200}\n\s{0,4}(?:hi|hello|dear|hey|hola|estimad)
       | -{2,20}\ ?(?:forwarded|original|mensaje)\ \w+
       | (?:dear|estimad[oa]s?|(?:hi|hello|hey|hola)\ (?:all|team|everyone|equipo|a\ todos))\b[^\n]{0,30}[,:]\r?$ )"""
_README_SECTION = r"""(?imx)
    ^\#{1,3}\ (?:install(?:ation)?|usage|licen[cs]e|contributing|getting\ started|instalaci[oó]n|uso|licencia)\s*$"""
_RULER = r"(?m)^(?:-{3,}|={3,})[ \t\r]*$"
_FENCED = ("\x00", ">", '"', "“", "«")


def foreign_span(text: str) -> tuple[int, int]:
    """Where it starts and stops; (0, 0) for none. Unless a ruler closes it, it runs to the end of the message."""
    opening = text[:OPENING].replace("İ", "I").lower()  # that letter alone would grow, and move the offsets
    sourced = re.match(_SOURCED, opening)
    start = sourced.end() if sourced else _handed_over(text, opening) if "\n" in text or ": " in text else None
    if start is not None and (rest := text[start:].lstrip()):
        if rest.startswith(_FENCED):
            return 0, 0
        rulers = re.compile(_RULER).finditer(text, start) if rest.startswith(("---", "===")) else iter(())
        closing = next(rulers, None) and next(rulers, None)
        return start, closing.end() if closing else len(text)
    if not (last_line := text.rstrip().rfind("\n") + 1):
        return 0, 0
    if len(text) - last_line < BRIEF_CUE and re.search(_HANDBACK, text[last_line:].lower()):
        return 0, last_line
    if mail := re.search(_MAIL, opening):
        return mail.start(), len(text)
    if "# " in text and re.search(_README_SECTION, text) and (title := re.search(r"(?m)^#{1,3} ", text)):
        return title.start(), len(text)
    return 0, 0


def hints_at_a_paste(text: str) -> bool:
    """For "Shorten:", "Is this any good?" or "[10:32] Tom:" before a text, and "Thoughts?" after it."""
    return bool(re.match(_LEAD_IN, text[:OPENING].lower()) or re.search(_ASKS_OPINION, text[-BRIEF_CUE:]))


def _handed_over(text: str, opening: str) -> int | None:
    start = 0
    for line in opening.split("\n", OPENING_LINES)[:OPENING_LINES]:
        is_brief_lead = len(line) < BRIEF_CUE and start < BRIEF_CUE * 2 and start + len(line) < len(text)
        for cue in re.finditer(_HANDOVER, line[:LONGEST_CUE]) if is_brief_lead or ":" in line else ():
            if not cue["addressee"] or text[start + cue.start("addressee")].isupper():
                return start + cue.end()
        start += len(line) + 1
    return None
