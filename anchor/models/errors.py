"""The errors that asking a model raises."""

from anchor.core.errors import AnchorError


class ModelError(AnchorError):
    """The model could not be reached, or gave no usable answer."""


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context. It is never shortened to fit."""
