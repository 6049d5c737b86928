from logicfit.testing import Conformance


class TestMaxSat(Conformance):
    backend = "maxsat"
