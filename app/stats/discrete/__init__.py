"""Generalised linear models for a y that is 0 or 1, or a count.

The curve is fitted on the scale of the linear predictor η, and a link turns η into the mean of y.
"""
