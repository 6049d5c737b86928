from typing import ClassVar

from logicfit.testing import Conformance


class TestAsp(Conformance):
    backend = "asp"


class TestAspFromText(Conformance):
    backend = "asp"
    seeds = range(20)
    medium_seeds = range(0)
    options: ClassVar = {"input": "text"}


class TestAspBranchAndBound(Conformance):
    backend = "asp"
    seeds = range(20)
    medium_seeds = range(0)
    options: ClassVar = {"strategy": "bb"}


class TestAspOnTwoThreads(Conformance):
    backend = "asp"
    seeds = range(20)
    medium_seeds = range(0)
    threads = 2


class TestReference(Conformance):
    backend = "reference"


class TestIlpOnCbc(Conformance):
    backend = "ilp"
    medium_seeds = range(1)
    seeds = range(20)


class TestIlpOnHighs(Conformance):
    backend = "ilp"
    seeds = range(20)
    medium_seeds = range(0)
    options: ClassVar = {"solver": "highs"}


class TestCpSat(Conformance):
    backend = "cpsat"


class TestSat(Conformance):
    backend = "sat"


class TestSatOnTwoThreads(Conformance):
    backend = "sat"
    threads = 2


class TestAuto(Conformance):
    backend = "auto"
