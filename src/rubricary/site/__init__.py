"""Everything that a reader sees. Nothing here knows MkDocs: pages are stamped into a `Frame`."""
