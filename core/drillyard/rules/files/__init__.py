"""Reading and running rule files: games and methods that a GM describes in TOML."""
