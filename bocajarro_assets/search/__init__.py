"""Finding articles.

Writing: `analysis` makes words and passages, `documents` says what the index holds of an article,
`index` brings it up to date, and `seal` tells whether its files are whole.

Asking: `answers` is the way in, and `searcher` does the rest in this order. `naming` opens a name.
`view` gives the index without what is withheld. `query` reads the words, with `inflections` and
`vocabulary`. `matching` decides what matches, and `counting` counts it. `scoring` and `ranking` put
it in order. `hits` and `excerpts` make a page of `results`. If that is short, `spelling` and
`everyday` help to find the closest.
"""
