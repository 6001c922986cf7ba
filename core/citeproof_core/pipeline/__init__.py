"""The Verifier, which checks claims, and the Ledger, which holds what it finds."""
