from abbacus.cli import main

main()
