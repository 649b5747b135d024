from namesakes.cli import main

main()
