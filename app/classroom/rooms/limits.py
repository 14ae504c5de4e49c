"""What a class may take up. docs/live-class.md lists these, and a test keeps the two in step."""

LIFETIME_DAYS = 7
ROOMS = 1000
PARTICIPANTS = 1000
ROUNDS = 100
"""Each participant has one answer in a round, so this caps the answers too."""
OWN_QUESTIONS = 100
FIGURE_MEGABYTES = 3

FREE_CODES = 100
CODES_A_SECOND = 2
WAITING = 5000
