"""The screens between the header and the footer."""
