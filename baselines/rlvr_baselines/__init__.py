"""The home of the training baselines. It holds none yet."""
