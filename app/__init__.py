"""Why squared error is the negative log-likelihood of Gaussian noise."""
