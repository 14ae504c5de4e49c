"""Each noise model under its name in PyTorch, scikit-learn, statsmodels and R."""
