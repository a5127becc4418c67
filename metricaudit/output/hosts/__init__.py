"""Output for code hosts."""
