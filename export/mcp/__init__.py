"""The MCP server: what an assistant may read and, if the operator allows it, write."""
