"""A Markov network brain that evolves to drive laps, after pnealgit/mnb_js."""
