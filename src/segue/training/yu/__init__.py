"""The topic models of Yu et al. (2017) and of their trained baselines."""
