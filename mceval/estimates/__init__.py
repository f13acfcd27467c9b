"""From rows to estimates: designs, statistics, intervals and joint draws."""
