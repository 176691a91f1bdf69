"""The networks of Xing et al. (2020) and of their trained baselines."""
