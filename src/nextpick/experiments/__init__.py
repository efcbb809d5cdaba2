"""Making data sets, evaluating methods and plotting."""
