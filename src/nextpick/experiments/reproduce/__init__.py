"""The autoregressive GNN paper's experiments: one module per study."""
