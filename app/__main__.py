from whysquared.cli import main

main()
