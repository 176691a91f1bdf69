import segue

GUIDE = """\
=====
Guide
=====

.. _install:

Installing ``tide``
-------------------

Run this::

    # as root
    make install

.. code-block:: python

   Title
   =====

.. include:: other.rst

.. note:: It takes a minute.

Using :mod:`tide`
-----------------

=====  =====
Flag   Use
=====  =====
-v     Talk
=====  =====
"""


def test_headings_have_levels_and_code_gives_none():
    headings = segue.parse(GUIDE).headings
    assert [(heading.level, heading.title) for heading in headings] == [
        (1, "Guide"),
        (2, "Installing tide"),
        (2, "Using tide"),
    ]


def test_code_and_tables_are_blocks():
    assert [block.kind for block in segue.parse(GUIDE).blocks] == ["code", "code", "code", "table"]


def test_the_text_is_the_file_and_nothing_is_included(tmp_path):
    (tmp_path / "other.rst").write_text("Other words.")
    (tmp_path / "guide.rst").write_text(GUIDE)
    assert segue.read(tmp_path / "guide.rst").text == GUIDE
