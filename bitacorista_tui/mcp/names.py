"""The tools by name, for those who cannot afford to import the server."""

READING = (
    *("chat_context", "memory_search", "memory_list", "memory_stats", "episodes_search", "episodes_latest"),
    *("archive_search", "namespace_list", "check_proposal"),
)
WRITING = ("chat_ingest", "memory_store", "memory_forget", "memory_deprecate", "session_checkpoint", "distil_answer")
