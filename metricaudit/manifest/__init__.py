"""The manifest and the policy: YAML, checked by JSON Schema, to typed objects with positions."""
