// Nothing here is called by name: linking it is enough.
