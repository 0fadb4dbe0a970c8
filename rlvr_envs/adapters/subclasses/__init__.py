"""Classes that derive from a library's own, and so import it. The adapters load them on first use."""
