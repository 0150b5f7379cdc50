"""The default rules against every labelled call."""

import pytest

from support.cases import RIGHT, read_cases


@pytest.mark.parametrize("case", read_cases(), ids=lambda case: case["id"])
def test_labelled_call(case, verdict):
    assert verdict((case["tool"], case["input"])) in RIGHT[case["expect"]], case["input"]
