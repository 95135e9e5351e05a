from sameas.cli import main

main()
