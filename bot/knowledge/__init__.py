"""What HR adds to the handbook, and learns from the questions that it gets."""
