"""Run by a Python that has crowd-kit: reads answers as CSV, and prints its Dawid-Skene labels and CPU time as JSON."""

import json
import sys
import time
from importlib import import_module

import pandas as pd

if __name__ == "__main__":
    model = import_module("crowdkit.aggregation").DawidSkene
    answers = pd.read_csv(sys.stdin, dtype=str).rename(columns={"item": "task"})
    seconds = []
    for _ in range(int(sys.argv[1])):
        start = time.process_time()
        labels = model().fit_predict(answers)
        seconds.append(time.process_time() - start)
    print(json.dumps({"labels": labels.to_dict(), "seconds": min(seconds)}))
