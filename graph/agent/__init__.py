"""Open questions: the tools that answer them, and the model or the code that picks the tools."""
