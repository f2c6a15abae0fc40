"""The `table` format: aligned text, with color and wrapping on a terminal."""
