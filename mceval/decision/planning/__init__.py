"""How much more evidence would settle a choice."""
