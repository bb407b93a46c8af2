"""The MCP server: the memory as tools for an agent, on stdio or HTTP."""
