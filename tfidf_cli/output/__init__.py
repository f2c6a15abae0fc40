"""Result formatting: the format registry, one writer per format, and standard error."""
