"""The graphs. Each is a function from a run to a `Chart`, which is plain data; a `ChartGrid` draws charts."""
