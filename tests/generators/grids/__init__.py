"""Each solver backtracks under the prompt's rules. Where one solution is promised, it finds them all."""
