"""Trains crfsuite on the sequences that crf.ts writes, and prints its loss and CPU time."""
import json
import sys
import tempfile
import time

import pycrfsuite

with open(sys.argv[1]) as file:
    problem = json.load(file)

trainer = pycrfsuite.Trainer(verbose=False)
for sequence in problem["sequences"]:
    trainer.append(sequence["attributes"], sequence["labels"])
trainer.set_params(
    {
        "c1": 0,
        "c2": problem["l2"],
        "feature.possible_states": True,
        "feature.possible_transitions": True,
    }
)
with tempfile.NamedTemporaryFile() as model:
    start = time.process_time()
    trainer.train(model.name)
    seconds = time.process_time() - start
last = trainer.logparser.last_iteration
print(json.dumps({"seconds": seconds, "loss": last["loss"], "iterations": last["num"]}))
