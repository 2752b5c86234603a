"""Construction of the expression tree for a spec's model."""

from functools import lru_cache

from lsqgui.common.problems import FitError
from lsqgui.engine.expression.tree import (
    Node,
    make_number,
    make_parameter,
    make_variable,
    substitute_nodes,
)
from lsqgui.engine.models.polynomial import Powers
from lsqgui.engine.solvers.linear import list_spec_terms
from lsqgui.engine.spec import Spec


@lru_cache(maxsize=32)
def build_polynomial_tree(
    names: tuple[str, ...], terms: tuple[Powers, ...], variables: tuple[Node, ...]
) -> Node:
    total = None
    for name, term in zip(names, terms):
        product = make_parameter(name)
        for factor, power in zip(variables, term):
            product = product * factor ** make_number(power)
        total = product if total is None else total + product
    assert total is not None
    return total


def build_model_expression(spec: Spec) -> Node:
    """Return the expression tree of `spec`, with symbolic parameters."""
    if spec.function:
        return spec.function.tree
    if spec.model is not None:
        from lsqgui.engine.expression.parse import GROUP
        from lsqgui.engine.models.formula import parse_model_tree

        tree = parse_model_tree(spec.model, spec.variables, spec.group_name)
        if GROUP.value not in tree.parameters:
            return tree
        if spec.group_value is None:
            raise FitError("text_group", name=spec.group_name)
        return substitute_nodes(tree, {GROUP: make_number(spec.group_value)})
    terms = list_spec_terms(spec)
    first = int(not spec.intercept)
    names = tuple(f"c{index}" for index in range(first, len(terms)))
    return build_polynomial_tree(
        names, terms[first:], tuple(map(make_variable, range(len(spec.variables))))
    )
