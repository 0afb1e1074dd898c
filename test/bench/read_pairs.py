"""Reads the input of the Python peers."""


def read_texts(path):
    with open(path, encoding="utf-8") as lines:
        return dict(line.rstrip("\n").partition(" ")[::2] for line in lines)


def read_pairs(reference_path, hypothesis_path):
    """Returns parallel lists of references and hypotheses from two files of `id words` lines."""
    references, hypotheses = read_texts(reference_path), read_texts(hypothesis_path)
    return list(references.values()), [hypotheses[key] for key in references]
