"""What each role may see, as plain rows. Screens and reports read nothing else."""
