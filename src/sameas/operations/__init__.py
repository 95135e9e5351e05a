"""The library's operations as a server offers them: JSON in, and JSON out.

Each is defined once, by a typed function and its docstring. HTTP routes and MCP tools are derived.
"""
