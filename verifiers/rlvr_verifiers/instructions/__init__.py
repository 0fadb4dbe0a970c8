"""Checks of IFEval's 25 kinds of instruction."""
