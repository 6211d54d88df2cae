from sitecrawl.cli import main

main()
