"""What every problem and method shares."""
