from viz.cli import main

main()
