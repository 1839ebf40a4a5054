"""The company's leave policy and its dated versions."""
