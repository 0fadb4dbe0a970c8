"""The Gymnasium envs, their vector forms and their spaces."""
