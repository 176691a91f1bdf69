from pkgutil import resolve_name

import pytest

import segue
from segue.scoring.methods import METHODS, untrained_methods


@pytest.mark.parametrize("name", METHODS)
def test_each_row_names_a_loader_and_a_recipe_that_exist(name):
    assert callable(resolve_name(METHODS[name].loader))
    assert resolve_name(METHODS[name].recipe)(name="x", method=name).method == name


def test_a_method_that_needs_training_is_not_loaded_by_name():
    assert "wlstm" not in untrained_methods()
    with pytest.raises(segue.ModelError, match="no model 'wlstm'"):
        segue.load("wlstm")
