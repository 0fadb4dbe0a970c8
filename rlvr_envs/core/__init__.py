"""What every layer builds on: problems, the registry, the bases of worlds, the tool protocol and the gate."""
