import re
from pathlib import Path

from installing import install, run_module


def test_the_manuals_direct_backend_passes_the_manuals_test(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "direct.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    install(tmp_path, {"mitsos": "logicfit_mitsos"})
    ran = run_module(tmp_path, "pytest", "-q")
    assert ran.returncode == 0, ran.stdout
