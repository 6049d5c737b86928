"""`python -m logicfit`, the same as the `logicfit` command."""

from logicfit.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
