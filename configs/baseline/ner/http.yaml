# @package _global_
# Your own HTTP server, which receives each text and returns its spans
baseline:
  _target_: baselines.ner.models.http.Http
  url: null            # such as http://localhost:8080/
  timeout_seconds: 60  # to connect, and for each wait for the answer
  retries: 3           # after a timeout, a refused connection, or status 429, 502, 503 or 504; at most 10
