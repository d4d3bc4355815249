"""Sprouts: the moves of a position, each simplified and given a canonical name.

    text --reading--> parent --moves, simplify--> child --canonize--> text

`layout` describes the text and the records. A kernel walks the children of a position thus:

    read_position(work, text, start, stop)
    for index in range(list_joins(work, EVERY_COLOUR, True)):
        for share in range(work.joins[index].shares):
            play(work, index, share, WHITE)
            canonize(work)  # The child is now work.lands[: work.n_lands], in work.text.
"""
