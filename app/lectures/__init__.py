"""A teacher's own sequence of lesson steps, scenes and questions."""
