"""The minimisers of a negative log-likelihood."""
