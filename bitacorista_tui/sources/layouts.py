"""Tells a chat in a layout that we do not know from notes, in which every word would count as the person's."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from bitacorista_tui.domain.text import fold
from bitacorista_tui.sources.lines import outside_fences

_PERSON = re.compile(r"user|human|you|me|prompt|question|q|usuari[oa]|humano|yo|tu|pregunta")
_MACHINE = re.compile(
    r"a|answer|response|reply|respuesta|model|modelo|.*\b(ai|ia|bot|chatbot|assistant|asistente|agent|agente|llm"
    r"|claude|chatgpt|gpt|gemini|bard|copilot|cursor|codex|cline|cascade|grok|deepseek|llama|mistral|qwen)\b.*"
)
# What heads the parts of a note, rather than a speaker's turn.
_FIELD = re.compile(
    r"(decision|reason|why|status|date|note|todo|pro|con|context|rule|problem|solution|fix|example|title|owner|option"
    r"|consequence|alternative|summary|task|result|before|after|input|output|step|idea|update|added|changed|fixed"
    r"|motivo|razon|por que|estado|fecha|nota|contra|contexto|regla|problema|solucion|ejemplo|tarea|https?)(e?s)?"
)
_LABEL = re.compile(
    r"(?![-*+|] |\s\s|\.\. |<!--)[\W\d_]{0,40}(?P<name>[^\W\d_][\w.-]{0,20}?(?: [\w.-]{1,20}?){0,2}?)(?: ?\(.{0,60}\))?"
    r"(?:(?P<colon>[*_]*(?: ?[:\]>»|→]| [—–]| ?[-=]>))|[\W\d_]*$)"
)
_TERMINAL_PROMPTS = (">>>", "❯", "›")  # what follows one is a reply, with no mark of its own
_PROMPT_MARKS, _REPLY_MARKS = (*_TERMINAL_PROMPTS, ">", "👤", "🧑"), ("⏺", "✦", "🤖")


def unknown_speakers(lines: Iterable[str]) -> tuple[str, str] | None:
    """Two labels that seem to take turns, if there are such."""
    labels, inline = list[str](), set[str]()
    for line in outside_fences(lines):
        labels += [mark for mark in _REPLY_MARKS + _PROMPT_MARKS if line.startswith(mark)][:1]
        match = _LABEL.match(line[:200])
        if match and not _FIELD.fullmatch(name := fold(match["name"]).removesuffix(" said")):
            labels.append(name)
            inline.update([name] if match["colon"] else [])
    counts = Counter(labels)
    people = [name for name in counts if _PERSON.fullmatch(name) or name in _PROMPT_MARKS]
    machines = [name for name in counts if _MACHINE.fullmatch(name) or name in _REPLY_MARKS]
    if people and machines and (people[0] != ">" or machines[0] in _REPLY_MARKS):
        return people[0], machines[0]
    if prompt := next((mark for mark in _TERMINAL_PROMPTS if counts[mark]), None):
        return prompt, "…"
    # Other names count only if they come by turns. Next to a known one, a single turn is enough.
    named = [name for name, count in counts.most_common(20) if name != ">" and (count > 1 or name in inline)]
    for index, first in enumerate(named):
        for second in named[index + 1 :]:
            turns = len(list(groupby(name for name in labels if name in (first, second))))
            is_known = any(name in people + machines for name in (first, second))
            if turns >= (2 if is_known else 4) and 4 * turns >= 3 * (counts[first] + counts[second]):
                return first, second
    return None
