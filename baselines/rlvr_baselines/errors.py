from rlvr_verifiers.errors import RlvrError


class TrainingError(RlvrError):
    """A run cannot start or go on."""
