"""Each table or chart, described once for page, API, CSV and report. Begin with `table`, `study` and `catalogue`."""
