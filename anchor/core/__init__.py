"""Tasks, the judge, the run record and the plugin registry. Imports no other part."""
