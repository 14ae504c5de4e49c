"""How good a model is: scores, held-out checks and tests of its assumptions."""
