"""The modules form no import cycle, counting local and type-checking imports."""

from graphlib import TopologicalSorter

import grimp


def test_imports_form_no_cycle():
    graph = grimp.build_graph("lsqgui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, which names it
    assert order.index("lsqgui.engine.fit") < order.index("lsqgui.engine.result")
