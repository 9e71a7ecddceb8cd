from isopach.cli.main import main

main()
