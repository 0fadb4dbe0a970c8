"""One protocol for calling tools."""
