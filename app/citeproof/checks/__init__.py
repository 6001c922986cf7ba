"""Checks an input: reads it, and runs its claims through the Verifier that a Recipe describes."""
