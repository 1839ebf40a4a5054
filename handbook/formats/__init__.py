"""A file's bytes to headings and lines of text, one module per format."""
