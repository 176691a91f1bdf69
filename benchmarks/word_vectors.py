"""Writes the word vectors of a spaCy pipeline as a word2vec file, which `segue reproduce` and `segue train` read.

    python benchmarks/word_vectors.py en_core_web_lg CORPORA/word-vectors.bin

It needs spaCy, and the pipeline, which is given by its name or its folder.
"""

import sys

import spacy


def main(pipeline, output):
    vocabulary = spacy.load(pipeline).vocab
    vectors = vocabulary.vectors
    # The rows run from the commonest word to the rarest. Several spellings may share one.
    rows = sorted((row, vocabulary.strings[key]) for key, row in vectors.key2row.items())
    words = [(row, word) for row, word in rows if word.split() == [word]]
    with open(output, "wb") as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for row, word in words:
            file.write(f"{word} ".encode() + vectors.data[row].astype("<f4").tobytes() + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
