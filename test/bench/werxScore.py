"""Prints werx's error rate for two files of `id words` lines.

With a call count as the third argument, prints the median seconds of one call instead.
"""

import sys

import werx
from read_pairs import read_pairs

pairs = read_pairs(sys.argv[1], sys.argv[2])
if len(sys.argv) > 3:
    import timeit

    durations = timeit.repeat(lambda: werx.wer(*pairs), number=1, repeat=int(sys.argv[3]))
    print(sorted(durations)[len(durations) // 2])
else:
    print(werx.wer(*pairs))
