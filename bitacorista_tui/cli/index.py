"""Every command, grouped by task as in the help. A command's module is imported only when it runs."""

from bitacorista_tui.domain.typing import NamedTuple


class Command(NamedTuple):
    names: str  # the main one, then its aliases
    target: str  # module:function, in cli/commands/
    summary: str


GROUPS = {
    "Get started": [
        Command("console", "console:console", "open the console (also with no command)"),
        Command("demo", "console:demo", "open the console on an example conversation"),
        Command("setup", "setup:setup", "wire hooks and MCP into your AI clients; choose an LLM"),
        Command("init", "memories:init", "create a memory and bind it to this folder"),
        Command("doctor", "setup:doctor", "check the installation, and say how to mend it"),
    ],
    "Take conversations in": [
        Command("ingest import", "capture:ingest", "read transcripts, exports, folders and notes"),
        Command("watch", "capture:watch", "follow this project's transcripts as they are written"),
        Command("distil destilar", "distil:distil", "have your own assistant write the logbook"),
        Command("process", "record:process", "record one exchange"),
        Command("add", "record:add", "add one entry"),
        Command("store", "facts:store", "store a lasting fact"),
        Command("scan", "record:scan", "judge the stored exchanges again"),
        Command("detect", "detect:detect", "show what the detector finds in a text, and why"),
    ],
    "Look things up": [
        Command("buscar search", "search:buscar", "search entries, exchanges and episodes"),
        Command("entries list", "lists:entries", "list entries"),
        Command("firmes firm", "lists:firmes", "list what is firm"),
        Command("descartes discards", "lists:descartes", "list what is ruled out, and why"),
        Command("exchanges", "lists:exchanges", "list exchanges"),
        Command("episodes", "facts:episodes", "list the episodes of finished sessions"),
        Command("show", "show:show", "one entry, with its words, edges and history"),
        Command("stats", "lists:stats", "counts, and the best-connected entries"),
    ],
    "Review": [
        Command("pendientes pending", "lists:pendientes", "list unconfirmed entries, most valuable first"),
        Command("conflictos conflicts", "lists:conflictos", "list open conflicts, or settle one"),
        Command("confirmar confirm", "review:confirmar", "confirm entries"),
        Command("rechazar reject", "review:rechazar", "rule entries out"),
        Command("dismiss", "review:dismiss", "say that the detector was wrong"),
        Command("pin", "review:pin", "always put entries in the resumen"),
        Command("revive restore", "review:revive", "bring back what was ruled out, dismissed or forgotten"),
        Command("edit", "review:edit", "reword an entry, or change its type"),
        Command("merge", "review:merge", "make one entry out of two"),
        Command("consolidate", "facts:consolidate", "merge overlapping facts, with a preview"),
        Command("prune", "facts:prune", "archive expired facts"),
        Command("tag", "review:tag", "tag an entry"),
        Command("untag", "review:untag", "take a tag off"),
        Command("tags", "lists:tags", "list tags"),
        Command("undo", "review:undo", "take back the last change"),
        Command("delete", "review:delete", "erase an entry, exchange or session for good"),
    ],
    "Remind and guard your assistant": [
        Command("resumen summary", "recall:resumen", "what to paste into a conversation"),
        Command("export", "recall:export", "write Markdown, Mermaid or JSON, or a block in AGENTS.md"),
        Command("alertas alerts", "guard:alertas", "list replies that went against a discard"),
        Command("check", "guard:check", "check a text or diff on stdin; exit 1 on drift"),
        Command("ask", "chat:ask", "ask the memory a question"),
        Command("chat", "chat:chat", "chat with an LLM that has this memory"),
        Command("mcp", "mcp:mcp", "run the MCP server"),
        Command("hook", "setup:hook", "answer a client's hook (set up by `setup`)"),
    ],
    "Follow the graph": [
        Command("link", "graph:link", "state that one entry supports, contradicts or supersedes another"),
        Command("evidencia evidence", "graph:evidencia", "what supports and contradicts an entry"),
        Command("versiones versions", "graph:versiones", "an entry's chain of versions"),
        Command("latentes latent", "graph:latentes", "pairs of entries near in meaning"),
        Command("diff", "graph:diff", "what changed between two entries"),
    ],
    "Manage memories": [
        Command("projects", "memories:list_projects", "list, search or relink your projects' memories"),
        Command("sync", "sharing:sync", "keep your machines level through a shared folder"),
        Command("everywhere", "sharing:everywhere", "make a rule hold in all of your projects"),
        Command("rules", "sharing:rules", "take in the rules of AGENTS.md, CLAUDE.md and Cursor"),
        Command("open", "memories:open_project", "start a session in a project file"),
        Command("sesiones sessions", "memories:sesiones", "list sessions"),
        Command("namespace", "facts:namespace", "create, list or remove namespaces"),
        Command("tracks", "forwarded:tracks", "project memory in Markdown files (also `bitacora`)"),
        Command("index", "search:index", "fetch the model and embed what is waiting"),
        Command("backup", "memories:backup", "make a consistent copy, even while in use"),
        Command("config", "config:config", "show or change a setting"),
        Command("completion", "config:completion", "print a shell completion script"),
    ],
}
EVERYDAY = (
    "console setup ingest distil summary search add discards check undo doctor"  # the catalogue gives the Spanish names
)
COMMANDS = {name: command for group in GROUPS.values() for command in group for name in command.names.split()}
