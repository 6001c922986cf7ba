"""The embedded judge: word and figure matching, and an entailment model tuned for citations, on the CPU. Private."""
