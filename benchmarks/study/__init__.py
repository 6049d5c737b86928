"""The study behind docs/study.md. It is no part of the wheel: run it from a checkout."""
