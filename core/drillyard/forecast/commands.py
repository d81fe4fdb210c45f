"""The verbs that look ahead."""
