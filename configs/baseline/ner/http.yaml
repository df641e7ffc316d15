# @package _global_
# An HTTP server that you run: your own, or one of the systems that Naeval compares
baseline:
  _target_: baselines.ner.models.http.Http
  url: null            # such as http://localhost:8080/
  # pullenti, tomita, texterra, mitie, deeppavlov, spacy, stanza, natasha or slovnet; null is your own
  system: ${oc.select:replies_of,null}
  timeout_seconds: 60  # to connect, and for each wait for the answer
  retries: 3           # after a timeout, a refused connection, or status 429, 502, 503 or 504; at most 10
