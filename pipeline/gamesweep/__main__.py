from gamesweep.cli.main import main

main()
