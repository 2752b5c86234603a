import re
import shlex
import shutil

import pytest

from lsqgui.engine.models.library import LIBRARY
from lsqgui.output.formats import FORMATS
from tests.reference import EXAMPLES, ROOT

PAGES = {
    path: path.read_text("utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
CODE_BLOCKS = {
    path: blocks
    for path, text in PAGES.items()
    if (blocks := re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("page", CODE_BLOCKS, ids=lambda path: path.name)
def test_documented_commands_and_code_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    for language, block in CODE_BLOCKS[page]:
        if language == "python":
            exec(block, {})
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            assert (program, run(*arguments)[0]) == ("lsqgui", 0)


def test_documentation_links_resolve():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / target).exists()


def test_every_model_format_and_option_is_documented(run):
    manual = "".join(PAGES.values())
    names = [f"`{model.name.replace(':2', ':N')}`" for model in LIBRARY] + [
        f"`{name}`" for name in FORMATS
    ]
    options = set(re.findall(r"--[a-z-]+[a-z]", run("fit", "--help")[1])) - {
        "--help",
        "--version",
        "--output",
    }
    assert [name for name in (*names, *options) if name not in manual] == []
