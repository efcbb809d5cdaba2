"""One training loop for every problem, architecture and objective."""
