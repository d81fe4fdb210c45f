"""An open campaign: committing commands, the hub that its users share, forms and completion."""
