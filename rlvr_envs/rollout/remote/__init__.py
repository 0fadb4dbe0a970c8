"""The parts of the client for OpenAI-compatible servers."""
