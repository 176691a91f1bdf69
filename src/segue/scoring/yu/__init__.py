"""Yu et al.'s topic models, and the hidden Markov model that decodes them."""
