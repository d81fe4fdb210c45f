"""The widgets that are particular to Drillyard."""
