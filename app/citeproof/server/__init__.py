"""`citeproof serve`: the proxy, the embedded judge and the gadget's files, in one application. Private."""
