"""Propagating the σ of a measured column to a column computed from it."""

import re
from typing import NamedTuple

import numpy as np

from lsqgui.data.table import Array
from lsqgui.document.document import Document
from lsqgui.engine.expression.derive import differentiate_tree
from lsqgui.engine.expression.parse import strip_unit_suffix
from lsqgui.engine.expression.tree import (
    Node,
    Program,
    find_variables,
    make_variable,
    substitute_nodes,
)
from lsqgui.engine.models.units import is_logarithm
from lsqgui.engine.sample import RowSelector


class Propagation(NamedTuple):
    source: int  # the column that the σ was measured for
    slope: Node  # derivative of the computed column with respect to `source`


def _expand_column(document: Document, position: int) -> Node:
    """Return the expression for column `position` in terms of non-computed columns."""
    if (tree := document.computed.get(position)) is None:
        return make_variable(position)
    return substitute_nodes(
        tree, {make_variable(j): _expand_column(document, j) for j in find_variables(tree)}
    )


def _is_uncertainty_label(label: str, name: str) -> bool:
    """Whether `label` names an uncertainty of `name`, as dk, σ_k and "k error" do for k."""
    pattern = rf"(?<![^\W_])(?:[dsuσΔδ]|sd|se|err|sigma)?{re.escape(name)}(?![^\W_])"
    return bool(name and re.search(pattern, strip_unit_suffix(label)))


def find_propagation(document: Document, sigma: int, target: int) -> Propagation | None:
    """Return how column `sigma` propagates to column `target`; None if it applies directly."""
    if target not in document.computed or sigma in document.computed:
        return None
    tree = _expand_column(document, target)
    label = document.get_column(sigma).label
    names = {
        j: strip_unit_suffix(document.get_column(j).label) for j in find_variables(tree) - {sigma}
    }
    is_transformed = is_logarithm(label) and not any(map(is_logarithm, names.values()))
    if not names or is_transformed or document.get_column(target).label in label.split(" ", 1)[1:]:
        return None
    # Prefer the column named in `label`, then the nearest one left of `sigma`.
    source = min(
        names, key=lambda j: (not _is_uncertainty_label(label, names[j]), j > sigma, abs(sigma - j))
    )
    return Propagation(source, differentiate_tree(tree, make_variable(source)))


def read_sigma(document: Document, sigma: int, target: int, rows: RowSelector) -> Array:
    """Return the σ of column `target` at `rows`, propagated to first order from column `sigma`."""
    values = document.get_values(sigma, rows)
    if (propagation := find_propagation(document, sigma, target)) is None:
        return values
    columns = {j: document.get_values(j, rows) for j in find_variables(propagation.slope)}
    with np.errstate(all="ignore"):
        return values * np.abs(Program([propagation.slope])(columns)[0])
