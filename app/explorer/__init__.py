"""The explorer: points, noise and loss in three linked charts."""
