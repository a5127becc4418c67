from metricaudit.cli import main

main()
