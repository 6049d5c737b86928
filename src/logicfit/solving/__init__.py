"""The backend interface, the plugins, and the checked search."""
