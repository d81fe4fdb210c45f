"""The command language: how a verb is declared, parsed and performed, and every general verb."""
