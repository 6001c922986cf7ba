"""Checks on a judge's answer, for the faults that a person catches at a glance. Each may raise one objection."""
