from typing import ClassVar

from logicfit.testing import Conformance


class TestAsp(Conformance):
    backend = "asp"


class TestAspFromText(Conformance):
    backend = "asp"
    options: ClassVar = {"input": "text"}


class TestAspBranchAndBound(Conformance):
    backend = "asp"
    options: ClassVar = {"strategy": "bb"}


class TestAspOnTwoThreads(Conformance):
    backend = "asp"
    threads = 2


class TestReference(Conformance):
    backend = "reference"


class TestIlpOnCbc(Conformance):
    backend = "ilp"


class TestIlpOnHighs(Conformance):
    backend = "ilp"
    options: ClassVar = {"solver": "highs"}


class TestCpSat(Conformance):
    backend = "cpsat"
