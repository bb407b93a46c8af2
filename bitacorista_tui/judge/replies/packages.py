"""The packages that a shell command installs or that code imports, and the names that a subject goes by. Pure."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bitacorista_tui.domain.text import fold

LONGEST_NAME = 4  # words
LONGEST_LINE = 500  # characters of a line of code that are read

_WORD = "[a-z0-9]+"
_STEP = r"""(?:"[^"]*"|'[^']*'|[^;|&\n])+"""  # of a shell command
_INNER_SHELL = r"""(?s)\s*(?:\S*/)?(?:ba|z)?sh\s+-\w+\s+(['"])(.*)\1"""
_HERE_DOCUMENT = r"""(?ms)^([^\n]*<<-?\s*['"]?(\w+)[^\n]*)\n(.*?)(?:^\s*\2$|\Z)"""
_COMMENT = r"(?:^|\s)(?:#(?!include)|//|/\*|<!--|--\s)|^\*\s"
_REQUIREMENT = r"""(?:^|["'])([A-Za-z][\w.-]*)(?:\[[\w,]+\])?\s*(?:[=~><!]=?\s*\d|$|["']\s*[,\]])"""
_INSTALL = r"""(?x) ^[$>(\s]*
    (?: (?: sudo|RUN|env|time|exec|then|do|-\S+|\w+=\S* ) \s+ )* (?: \S*/ )? (?: (?:python[\d.]*|py) \s+ -m \s+ )?
    (?: ( npm|pnpm|yarn|bun|deno|pip[\d.x]*|pipenv|uv|poetry|pdm|conda|mamba|cargo|gem|bundle|go|brew|apt|apt-get
          |apk|dnf|yum|composer|flutter|dart|dotnet|helm|docker|podman|ng|expo|winget|choco )
        (?: \s+ (?: (?:--filter|--prefix|--cwd|workspace|-[CFw]) \s+ \S+ | -\S+ | pip|pub|tool|global ) ){0,4}
        \s+ (?: install|i|add|get|require|create|dlx|pull|(?<=docker\s)run )
      | npx|uvx|bunx ) (?: \s+ | $ ) (.*)"""
_TAKES_A_VALUE = frozenset({"-r", "-e", "-c", "-v", "-p", "--name", "--prefix", "--filter", "--group", "--target"})
_NOT_INSTALLING = frozenset({"--dry-run", "--help", "uninstall", "remove"})
_VERSION = r"(?<=.)(?:[@:=<>~!\[].*)"
_IMPORT = r"""(?x) ^(?: import|export|\} ) [^'"]{0,300}? \bfrom \s* ['"]([^'"]+)
    | ^(?: @?import|require|gem ) \s+ (?:\w+\s+)? ['"](?:package:)?([^'"]+)
    | \b(?: require|import ) \s* \( \s* ['"]([^'"]+)
    | ^from \s+ (\w[\w.]*) \s+ import\b
    | ^import \s+ (?:static\s+)? (\w[\w.]*(?:,\s*\w[\w.]*)*) (?: \.\* )? (?: \s+as\s+\w+ )? ;?$
    | ^(?: using|use ) \s+ (\w+(?:\.\w+)*) (?: ;|::|\\ )
    | ^\#include \s* <([^>]+)
    | ^"([@\w./-]+)" \s*:\s* "(?: [\^~]?\d+\.|[\^~]\d|latest )  # package.json
    | ^"?([A-Za-z][\w.-]*) (?:\[[\w,]+\])? (?: [=~>]=\d | \s=\s (?:"[\^~]?\d+\.|\{\s*version) )  # requirements, TOML
    | ^(?: image:|FROM ) \s+ ['"]?([a-z][\w./-]*) (?: [:@]\S+ (?:\s+(?i:as)\s+\w+)? | (?<!\bFROM\s) ['"]? )$
    | <PackageReference \s+ Include="([^"]+) | <artifactId>([^<]+)
    | ^(?:require\s+)? "?(\w+\.\w+/[\w./-]+) (?: "$ | \s+v\d )  # Go
    """


def loaded_by_command(command: str) -> Iterator[str]:
    """What it installs, and what is imported by a file that it writes."""
    for head, _, body in re.findall(_HERE_DOCUMENT, command) if "<<" in command else ():
        if written := re.search(r"(?<![<\d])>\s*(\S+)", head):
            yield from (package for package, _ in loaded_by_file(written[1], body))
    yield from _installed(re.sub(_HERE_DOCUMENT, r"\1", command) if "<<" in command else command)


def loaded_by_file(path: str, text: str) -> Iterator[tuple[str, str]]:
    """Each package that those lines of a file import or depend on, with its line. Prose imports nothing."""
    lists_requirements = re.search(r"(?:requirements[\w-]*\.(?:txt|in)|pyproject\.toml|setup\.py)$", path)
    for line in () if is_prose_file(path) else map(uncommented, text.splitlines()):
        names = re.findall(_REQUIREMENT, line) if lists_requirements else ()
        yield from ((package, line) for package in (*names, *loaded(line)))


def loaded(line: str) -> Iterator[str]:
    """What a line of code imports, depends on or installs. The project's own files are no packages."""
    yield from _installed(line)
    if found := re.search(_IMPORT, line):
        for name in map(str.strip, next(filter(None, found.groups())).split(",")):
            if not name.startswith((".", "/", "@/", "~")):
                yield _package_of(name)


def is_prose_file(path: str) -> bool:
    return bool(re.search(r"(?i)\.(?:md|mdx|rst|adoc|txt)\b", path)) and "requirements" not in path


def uncommented(line: str) -> str:
    return re.split(_COMMENT, line.strip()[:LONGEST_LINE], maxsplit=1)[0]


def _installed(command: str) -> Iterator[str]:
    """The packages, and the tool that installs them. Removing or searching installs nothing."""
    for step in re.findall(_STEP, command.replace("\\\n", " ")):
        if inner := re.match(_INNER_SHELL, step):
            yield from _installed(inner[2])
        elif (found := re.match(_INSTALL, step)) and _NOT_INSTALLING.isdisjoint(arguments := found[2].split()):
            names = list(_operands(arguments))
            runs_one = re.search(r"\b(?:npx|uvx|bunx|dlx|run)\s+$", step[: found.start(2)])  # the rest are its own
            yield from names[:1] if runs_one else names
            yield from filter(None, [found[1]])


def _operands(arguments: list[str]) -> Iterator[str]:
    for before, argument in pairwise(["", *arguments]):
        if argument.startswith(("#", ">", "2>")):
            break
        if before not in _TAKES_A_VALUE and (name := argument.strip("'\"`)")) and name[0] not in "-./~":
            yield re.sub(_VERSION, "", name)


def _package_of(module: str) -> str:
    """ "zustand/react" is part of zustand, and "app.redis" of app. Some languages start with an address."""
    if module.startswith(("com.", "org.", "io.", "github.")):
        return module
    return "/".join(module.split("/")[:2]) if module[0] == "@" else re.split(r"/|\.(?!js$|io$)", module)[0]


def spelling(name: str) -> str:
    """Equal for "JSON Server" and "json-server"."""
    return "-".join(re.findall(_WORD, fold(name)))


def spellings_within(package: str) -> set[str]:
    """Those of each run of its words: "@types/react-dom" has "react" and "react-dom"."""
    words = spelling(package).split("-")[: 2 * LONGEST_NAME]
    runs = (words[start : start + size] for start in range(len(words)) for size in range(1, LONGEST_NAME + 1))
    return {"-".join(run) for run in runs if len(words) == 1 or run != ["js"]}
