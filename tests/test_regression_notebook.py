"""notebooks/regression-test.ipynb is run with the other notebooks. This shows that it can fail."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_changing_a_house_rule_fails_the_notebook_at_the_odds():
    shutil.copytree(ROOT / "examples", "examples")
    Path("notebooks").mkdir()
    notebook = shutil.copy(ROOT / "notebooks/regression-test.ipynb", "notebooks")
    rules = Path("examples/house-rules.toml")
    rules.write_text(rules.read_text().replace('"salt water", "fresh water"', '"fresh water", "fresh water"'))
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", notebook], capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "Cell outputs differ" in run.stdout
    assert "chart.survey_odds" in run.stdout
    assert "2 failed, 2 passed" in run.stdout
