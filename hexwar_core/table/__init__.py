"""`hexwar serve`: one game in a browser. Only `server` knows of the web."""
