"""`python -m kit` is the `zerzura` command."""

from kit.command import main

if __name__ == "__main__":
    raise SystemExit(main())
