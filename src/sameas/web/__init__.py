"""The server: pages, an HTTP API, MCP and reconciliation. Each parses, calls and renders."""
