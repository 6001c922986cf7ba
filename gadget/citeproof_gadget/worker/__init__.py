"""The worker's side, run by Pyodide: the pipeline, and the sidebar's state. Only `main` touches the browser."""
