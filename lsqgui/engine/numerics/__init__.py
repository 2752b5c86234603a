"""Extended precision and probability distributions."""
