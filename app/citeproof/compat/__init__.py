"""The predecessors' commands, as thin adapters. Private."""
