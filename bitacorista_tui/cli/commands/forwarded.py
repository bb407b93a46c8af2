"""Commands that have a parser of their own, and get their arguments unparsed."""

from bitacorista_tui.cli.invocation import Invocation, command


@command()
def tracks(cli: Invocation) -> int:
    from bitacorista_tui.cli.bitacora import main

    return main(cli.args.argv, prog="bitacorista tracks")
