"""The chat judge with its prompt and providers, and the rule that turns any judge's answer into a verdict."""
