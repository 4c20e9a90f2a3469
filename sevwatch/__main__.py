from sevwatch.cli import main

main()
