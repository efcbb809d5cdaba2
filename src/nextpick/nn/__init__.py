"""The networks, in PyTorch. Solving with an exported model imports nothing from here."""
