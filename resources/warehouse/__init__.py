"""DuckDB over the ledgers and artefacts. It lives in memory, and holds the only copy of nothing."""
