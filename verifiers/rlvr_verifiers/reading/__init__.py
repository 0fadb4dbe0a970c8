"""Readers that turn an answer, as models write it, into data. They raise `Wrong` when they cannot."""
