"""The plugin: the only code that knows MkDocs and Material."""
