"""`python -m plinth` is the command `plinth-dataset`."""

from .datasets.command import main

main()
