"""`rlvr gpu-check`: prove the trainer on this machine's GPU, with random weights and no download."""
