"""Loading and running trained models."""
