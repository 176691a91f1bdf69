"""The review page, on which a person sees the evidence and corrects the cuts."""
