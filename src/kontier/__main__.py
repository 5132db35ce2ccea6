"""Runs the command line as `python -m kontier`."""

from kontier.cli.main import run

if __name__ == "__main__":
    run()
