"""The MkDocs hooks that `make docs` builds the site with."""
