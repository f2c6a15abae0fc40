"""Text to tokens: character filters, a tokenizer and token filters. Start with `analyzer.py`."""
