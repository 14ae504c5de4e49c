"""The JSON calls that belong to no one page: the engine, scenes and tables."""
