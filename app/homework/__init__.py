"""The page for teachers: a lecture plan and homework."""
