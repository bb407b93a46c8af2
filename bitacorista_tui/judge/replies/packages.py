"""The packages that a shell command installs or that code imports, and the names that a subject goes by. Pure."""

import re
from collections.abc import Iterator

from bitacorista_tui.domain.text import fold

LONGEST_NAME = 4  # words

_WORD = "[a-z0-9]+"
_SEPARATOR = r"&&|\|\||[;|\n]"
_INSTALL = r"""(?x) ^[$>(\s]* (?: (?:ba|z)?sh \s+ -\w+ \s+ ['"] )?
    (?: (?: sudo|RUN|env|time|exec|then|do|-\S+|\w+=\S* ) \s+ )* (?: \S*/ )? (?: (?:python[\d.]*|py) \s+ -m \s+ )?
    (?: (?: npm|pnpm|yarn|bun|deno|pip[\d.x]*|pipenv|uv|poetry|pdm|conda|mamba|cargo|gem|bundle|go|brew|apt|apt-get
          |apk|dnf|yum|composer|flutter|dart|dotnet|helm|docker|podman|ng|expo|winget|choco )
        (?: \s+ (?: (?:--filter|--prefix|--cwd|workspace|-[CFw]) \s+ \S+ | -\S+ | pip|pub|tool|global ) ){0,4}
        \s+ (?: install|i|add|get|require|create|dlx|pull|(?<=docker\s)run )
      | npx|uvx|bunx ) \s+ (.*)"""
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


def installed(command: str) -> Iterator[str]:
    """Removing a package, or searching for its name, installs nothing."""
    for step in re.split(_SEPARATOR, command.replace("\\\n", " ")):
        if (found := re.match(_INSTALL, step)) and _NOT_INSTALLING.isdisjoint(arguments := found[1].split()):
            for before, argument in zip(["", *arguments], arguments, strict=False):
                if argument[0] in "#>" or argument.startswith("2>"):
                    break
                if before not in _TAKES_A_VALUE and (name := argument.strip("'\"`)")) and name[0] not in "-./~":
                    yield re.sub(_VERSION, "", name)
                    if re.search(r"\b(?:np|uv|bun)x\s+$", step[: found.start(1)]):
                        break  # the rest are the program's own arguments


def loaded(line: str) -> Iterator[str]:
    """What a line of code imports, depends on or installs. The project's own files are no packages."""
    yield from installed(line)
    if found := re.search(_IMPORT, line.strip()):
        names = next(filter(None, found.groups())).split(",")
        yield from (name.strip() for name in names if not name.startswith((".", "/", "@/", "~")))


def spelling(name: str) -> str:
    """Equal for "JSON Server" and "json-server"."""
    return "-".join(re.findall(_WORD, fold(name)))


def spellings_within(package: str) -> set[str]:
    """Those of each run of its words: "@types/react-dom" has "react" and "react-dom"."""
    words = spelling(package).split("-")[: 2 * LONGEST_NAME]
    runs = (words[start : start + size] for start in range(len(words)) for size in range(1, LONGEST_NAME + 1))
    return {"-".join(run) for run in runs if len(words) == 1 or run != ["js"]}
