"""Prints jiwer's error rate for two files of `id words` lines."""

import sys

import jiwer
from read_pairs import read_pairs

print(jiwer.wer(*read_pairs(sys.argv[1], sys.argv[2])))
