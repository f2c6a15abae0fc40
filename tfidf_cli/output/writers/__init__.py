"""One module per output format.

`Report.records.map` runs its function in a worker process. A writer therefore passes it a module-level function or a
`functools.partial` with small arguments, and that function returns picklable values.
"""
