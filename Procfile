web: citeproof serve --host 0.0.0.0 --port ${PORT:-8080}
