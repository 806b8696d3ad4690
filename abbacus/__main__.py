import sys

from abbacus.cli import main

# Otherwise Django's help and errors would call the program "python -m django".
sys.argv[0] = "abbacus"
main()
