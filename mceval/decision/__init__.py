"""How sure the choice is: the draws, the one pick, and what `check`, `plan` and `race` compute."""
