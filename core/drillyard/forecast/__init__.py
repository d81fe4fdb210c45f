"""Exact odds of finishing, and the planner that compares ways to learn."""
