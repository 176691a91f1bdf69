"""The trained systems of Xing et al. (2020) and Yu et al. (2017), and their trained baselines."""
