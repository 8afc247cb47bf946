"""The HTML report: its drawings and its template."""
