"""What every layer needs: errors, text, the types of typed values, parameters and messages."""
