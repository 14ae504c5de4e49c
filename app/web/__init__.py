"""The web application: thin, over the packages that do the work."""
