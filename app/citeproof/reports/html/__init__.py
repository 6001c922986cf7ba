"""The HTML report, which is also the web page of a run."""
