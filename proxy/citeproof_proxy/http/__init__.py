"""The proxy's routes, the model relay, and who may call them."""
