"""The Home tab, and the form that requests time off."""
