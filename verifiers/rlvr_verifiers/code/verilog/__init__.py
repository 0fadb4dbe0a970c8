"""Verilog, judged by simulation against a reference."""
