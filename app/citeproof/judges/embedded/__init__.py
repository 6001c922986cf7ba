"""The embedded judge: word, name and quantity matching, plus an entailment model, on the CPU. English only. Private."""
