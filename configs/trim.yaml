model: null     # the encoder to trim: a Hub id or a folder
revision: null  # a Hub commit; null takes the latest
scripts: []     # keep every token written in these Unicode scripts, such as [Cyrillic,Greek]
languages: []   # keep the tokens of these languages' commonest words, such as [en]
words: 3000     # how many words of each language, from wordfreq's lists
corpus: null    # keep the tokens of this text file or corpora:<name>; leave dev and test text out of it
encoding: null  # of the corpus, such as cp1251; null is UTF-8
output: null    # a new folder
