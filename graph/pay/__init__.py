"""Questions about one's own pay. All of it is code: no figure reaches a model or a checkpoint."""
