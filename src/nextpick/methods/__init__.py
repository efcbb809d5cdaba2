"""The ways to solve an instance, each written once for every problem."""
