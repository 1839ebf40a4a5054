"""Taking back an import, or an act of HR's."""
