"""Tests of the tasks. The families mirror the generators, and each module there holds what solving.py describes."""
