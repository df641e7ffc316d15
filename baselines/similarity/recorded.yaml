format_version: 1
results: []
