"""Homework: tasks with seeded variants, as question banks for teachers and as practice for students."""
