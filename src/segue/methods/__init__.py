"""Ways of finding the evidence for a boundary at each sentence."""
