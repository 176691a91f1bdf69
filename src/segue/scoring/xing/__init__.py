"""Xing et al.'s network, and the systems that their paper compares it with."""
