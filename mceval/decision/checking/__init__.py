"""Whether a candidate clears each limit and margin, and how much evidence would show it."""
