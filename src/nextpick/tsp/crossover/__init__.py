"""Edge-assembly crossover (Nagata and Kobayashi, 2013), for symmetric instances.

Where two tours differ, their edges form cycles that alternate between them. A child is the first
parent with one such cycle exchanged, and with any subtours that this leaves joined up again.
"""
