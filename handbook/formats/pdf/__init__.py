"""PDF, which holds only text at positions: its structure is worked out from the layout."""
