"""Check, without a model, that an env's reward can be trusted."""
