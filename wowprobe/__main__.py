"""`python -m wowprobe`."""

from wowprobe.cli import main

main()
